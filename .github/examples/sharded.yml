# Copy this into .github/workflows of your server's repository, and change the command.
name: MCP conformance

on: [push, pull_request]

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # Install and build your server here.
      - uses: mcpconform/mcpconform/.github/actions/conformance@main
        with:
          command: node server.js
          shard: ${{ matrix.shard }}/3
          json: shard-${{ matrix.shard }}.json
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: conformance-shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json
          overwrite: true

  # This job gives the verdict. It runs even if a shard failed, and fails if one is missing.
  verdict:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: conformance-shard-*
          merge-multiple: true
      - uses: mcpconform/mcpconform/.github/actions/conformance@main
        with:
          merge: shard-*.json
          junit: conformance.xml
          html: conformance.html
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: conformance-report
          path: conformance.*
          overwrite: true
