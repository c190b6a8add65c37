# Every pull request, from forks too: check, diff against the base, and plan. It needs no credentials.
name: Review

on: pull_request

permissions: {}

concurrency:
  group: review-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    # Never CALDERA_RUNNER: this job builds a fork's code.
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          # The pull request's merge commit, and its first parent: the base.
          fetch-depth: 2
          persist-credentials: false
      - uses: ./.github/actions/setup
        with:
          build: caldera
      - run: scripts/review.sh HEAD^1
