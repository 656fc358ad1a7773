# The checks that take too long for every change.
name: Weekly
on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    name: make ${{ matrix.target }}
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        target: [truth, conformance, fuzz]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      # With micromamba, `make setup` installs the pinned Pulumi CLI, and `make conformance` its provider builds.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: make "$TARGET" SEED="$GITHUB_RUN_NUMBER"
        env:
          TARGET: ${{ matrix.target }}
