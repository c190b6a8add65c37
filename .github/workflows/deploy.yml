# Opt in by setting CALDERA_DEPLOY_ENVIRONMENT to an environment that has required reviewers.
name: Deploy

on:
  push:
    branches: [main]

permissions: {}

# A deploy is never cancelled: the next one waits for it.
concurrency: deploy

jobs:
  deploy:
    if: vars.CALDERA_STACKS != '' && vars.CALDERA_DEPLOY_ENVIRONMENT != ''
    permissions:
      contents: read
      id-token: write
    uses: ./.github/workflows/pulumi.yml
    with:
      command: up
      environment: ${{ vars.CALDERA_DEPLOY_ENVIRONMENT }}
    secrets: inherit
