# A pull request can read the main branch's caches, but not another pull request's. This fills them.
name: Cache

on:
  push:
    branches: [main]

permissions: {}

jobs:
  build:
    if: vars.CALDERA_STACKS != ''
    strategy:
      matrix:
        build: [caldera, program]
    runs-on: ${{ matrix.build == 'program' && vars.CALDERA_RUNNER || 'ubuntu-latest' }}
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
        with:
          build: ${{ matrix.build }}
