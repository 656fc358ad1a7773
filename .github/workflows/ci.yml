name: CI
on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    name: Python ${{ matrix.python }}, Pulumi ${{ matrix.pulumi }}
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        # The oldest and the newest that are supported.
        python: ["3.10", "3.13"]
        pulumi: ["3.125.0", "latest"]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v7
        with:
          node-version: "22"
      - uses: pulumi/actions@v7 # without a command, it only installs the CLI
        with:
          pulumi-version: ${{ matrix.pulumi }}
      - run: .ci/run
        env:
          NODE_SDK: ${{ matrix.pulumi == 'latest' && 'latest' || '' }} # empty for the pinned one
