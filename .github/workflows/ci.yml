name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - uses: actions/cache@v6
        with:
          path: ~/.cache/mcpconform-peers
          key: peers-${{ runner.os }}-${{ hashFiles('.ci/install', 'go.mod') }}
      # Some third-party servers run only in a network namespace, which Ubuntu
      # does not let an ordinary user set up.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: bash .ci/run

  # Each mutant under the whole protocol suite.
  mutants:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    env:
      CLAUDE_CLI_PATH: no-such-claude
      MCPCONFORM_TEST_FULL: "1"
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - run: go test -timeout=20m ./internal/e2e/mutants -run TestMutants -whole

  # Most tests need Linux. These are the ones that .ci/wine runs, and the README's first command.
  systems:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      CLAUDE_CLI_PATH: no-such-claude
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - run: go test ./internal/proc ./internal/golden ./internal/starter ./internal/text/quote
      - if: runner.os == 'Windows'
        run: go test ./cmd/conformance -run TestOnWindows
      - run: go build -o bin/ ./cmd/...
      - run: bin/conformance run -- bin/server
