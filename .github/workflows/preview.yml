# Branches of this repository, once CALDERA_STACKS is set: one comment for each stack.
name: Preview

on: pull_request

permissions: {}

concurrency:
  group: preview-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  preview:
    # A preview runs the pull request's code with credentials. Dependabot's runs are given none.
    if: >-
      vars.CALDERA_STACKS != ''
      && github.event.pull_request.head.repo.full_name == github.repository
      && github.actor != 'dependabot[bot]'
    permissions:
      contents: read
      id-token: write
      pull-requests: write
    uses: ./.github/workflows/pulumi.yml
    with:
      command: preview
    secrets: inherit
