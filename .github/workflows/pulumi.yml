# Runs one command on each stack of CALDERA_STACKS, with the permissions of the workflow that calls it.
name: Pulumi

on:
  workflow_call:
    inputs:
      command:
        description: preview, up or drift
        type: string
        required: true
      environment:
        description: The environment whose approval, variables and secrets apply
        type: string
        default: ""

jobs:
  stack:
    name: ${{ matrix.stack }}
    strategy:
      fail-fast: false
      matrix:
        stack: ${{ fromJSON(vars.CALDERA_STACKS) }}
    # A hosted runner cannot reach a private API server, or one behind cluster.apiAccess.
    runs-on: ${{ vars.CALDERA_RUNNER || 'ubuntu-latest' }}
    environment: ${{ inputs.environment }}
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
        with:
          build: program
      - uses: pulumi/actions@8e5e406f4007fca908480587cb9893c07090f58d # v7.0.0
        with:
          pulumi-version: 3.277.0
      # Only state in Azure's blob storage needs this: the provider and kubelogin ask the runner for their own tokens.
      - if: startsWith(vars.PULUMI_BACKEND_URL, 'azblob://')
        uses: Azure/login@f5d393ae46f8fde4be8b75f32e3fc50e654ad0ca # v3.0.1
        with:
          client-id: ${{ vars.ARM_CLIENT_ID }}
          tenant-id: ${{ vars.ARM_TENANT_ID }}
          subscription-id: ${{ vars.ARM_SUBSCRIPTION_ID }}
      - name: pulumi ${{ inputs.command }}
        run: |
          case $COMMAND in
            preview) scripts/preview.sh "$STACK" "$PULL_REQUEST" ;;
            up) pulumi up --yes --non-interactive --suppress-outputs --stack "$STACK" ;;
            drift) scripts/drift.sh "$STACK" ;;
          esac
        env:
          COMMAND: ${{ inputs.command }}
          STACK: ${{ matrix.stack }}
          PULL_REQUEST: ${{ github.event.pull_request.number }}
          GH_TOKEN: ${{ inputs.command == 'preview' && github.token || '' }}
          PULUMI_BACKEND_URL: ${{ vars.PULUMI_BACKEND_URL }}
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
          PULUMI_CONFIG_PASSPHRASE: ${{ secrets.PULUMI_CONFIG_PASSPHRASE }}
          AWS_ACCESS_KEY_ID: ${{ secrets.AWS_ACCESS_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.AWS_SECRET_ACCESS_KEY }}
          ARM_USE_OIDC: ${{ vars.ARM_CLIENT_ID != '' }}
          ARM_CLIENT_ID: ${{ vars.ARM_CLIENT_ID }}
          ARM_TENANT_ID: ${{ vars.ARM_TENANT_ID }}
          ARM_SUBSCRIPTION_ID: ${{ vars.ARM_SUBSCRIPTION_ID }}
          OVH_ENDPOINT: ${{ vars.OVH_ENDPOINT || 'ovh-eu' }}
          OVH_CLOUD_PROJECT_SERVICE: ${{ vars.OVH_CLOUD_PROJECT_SERVICE }}
          OVH_CLIENT_ID: ${{ secrets.OVH_CLIENT_ID }}
          OVH_CLIENT_SECRET: ${{ secrets.OVH_CLIENT_SECRET }}
          OVH_APPLICATION_KEY: ${{ secrets.OVH_APPLICATION_KEY }}
          OVH_APPLICATION_SECRET: ${{ secrets.OVH_APPLICATION_SECRET }}
          OVH_CONSUMER_KEY: ${{ secrets.OVH_CONSUMER_KEY }}
