name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      # Or else every test of `statgrade check` would annotate this run.
      - run: env -u GITHUB_ACTIONS bash .ci/run
  laptops:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        system: [macos-15, windows-2025]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: python -m pip install --editable ".[dev]"
      - run: python -m pytest tests/sandbox/test_this_system.py
      - name: Try each accident, opening and forgery under Seatbelt
        if: runner.os == 'macOS'
        run: >-
          python -m pytest tests/sandbox/test_accidents.py tests/sandbox/test_openings.py
          tests/sandbox/test_forgery.py tests/sandbox/test_lending.py
      - name: Show what Seatbelt denied
        if: failure() && runner.os == 'macOS'
        run: log show --last 30m --info --style compact --predicate 'sender == "Sandbox"' | tail -n 300
