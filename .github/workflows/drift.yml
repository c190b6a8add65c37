# Opt in by setting CALDERA_DRIFT to true. It fails if a stack differs from its state, and writes nothing.
name: Drift

on:
  schedule:
    - cron: 17 5 * * *
  workflow_dispatch:

permissions: {}

jobs:
  drift:
    if: vars.CALDERA_STACKS != '' && vars.CALDERA_DRIFT == 'true'
    permissions:
      contents: read
      id-token: write
    uses: ./.github/workflows/pulumi.yml
    with:
      command: drift
    secrets: inherit
