name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - uses: actions/setup-python@v6
        with: { python-version: "3.11" }
      - uses: mamba-org/setup-micromamba@v2
        with: { init-shell: none, micromamba-binary-path: "${{ runner.temp }}/bin/micromamba" }
      - run: PATH="$RUNNER_TEMP/bin:$PATH" .ci/run

  quick:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      # Tests compare generated files with committed ones, byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - uses: actions/setup-python@v6
        with: { python-version: "3.13" }
      - run: python -m pip install --editable ".[dev]"
      # The steps of `make quick`, since the Makefile does not run on Windows.
      - uses: hashicorp/setup-terraform@v4
        with: { terraform_version: 1.15.5, terraform_wrapper: false }
      - run: python scripts/tools.py terraform external google-newest
      - run: CI='' python -m pytest -p synth_tests.quick -q -n 2 -m "not compat and not jsii"
        env: { CLOUDRES_CORE: python, PYTHONUTF8: "1" }
