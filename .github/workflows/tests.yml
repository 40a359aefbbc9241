name: Tests

on:
  push:
  pull_request:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  tests:
    runs-on: ubuntu-latest
    # Debian 12, as on the install page, with a Node.js that is new enough.
    container:
      image: node:22-bookworm
      # The tests kill servers, and something must reap the children that those leave.
      options: --init
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - name: Lint and test
        if: github.event_name == 'push' || github.event_name == 'pull_request'
        run: .ci/run
      - name: Lint and test, with the long drills
        if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
        run: .ci/run --all
