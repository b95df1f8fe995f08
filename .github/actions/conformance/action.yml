name: MCP conformance
description: Judge an MCP server, or merge the reports of several runs.

inputs:
  command:
    description: The command that starts the server. Quotes work as in a shell; nothing is expanded.
  url:
    description: The URL of a Streamable HTTP or HTTP+SSE server.
  config:
    description: A client's configuration file, which describes the server.
  server:
    description: The server's name in that file.
  paths:
    description: Your scenario files or folders, quoted like command. Without any, the built-in suites run.
  shard:
    description: I/N runs one of N parts, counted from 1.
  args:
    description: More flags, quoted like command.
  merge:
    description: Merge these JSON reports instead of running a server. One file or pattern a line.
  json:
    description: Write the report as JSON to this file.
  junit:
    description: Write the report as JUnit XML to this file.
  html:
    description: Write the report as a page to this file.
  working-directory:
    description: The folder in which the server starts, and to which paths are relative.
    default: .

outputs:
  status:
    description: 0 if the server conforms, 1 if it does not, 2 if something could not be judged.
    value: ${{ steps.judge.outputs.status }}
  program:
    description: The path of the runner, for later steps.
    value: ${{ steps.build.outputs.program }}

runs:
  using: composite
  steps:
    # A Go that the job has chosen for its own server stays on PATH.
    - id: go
      shell: bash
      run: command -v go >/dev/null || echo missing=true >>"$GITHUB_OUTPUT"
    - if: steps.go.outputs.missing
      uses: actions/setup-go@v7
      with:
        go-version: stable
        cache: false
    - id: build
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/build.sh"
    # Inputs go through the environment, so that none can become shell code.
    - id: judge
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        MCPCONFORM_ACTION_PROGRAM: ${{ steps.build.outputs.program }}
        MCPCONFORM_ACTION_COMMAND: ${{ inputs.command }}
        MCPCONFORM_ACTION_URL: ${{ inputs.url }}
        MCPCONFORM_ACTION_CONFIG: ${{ inputs.config }}
        MCPCONFORM_ACTION_SERVER: ${{ inputs.server }}
        MCPCONFORM_ACTION_PATHS: ${{ inputs.paths }}
        MCPCONFORM_ACTION_SHARD: ${{ inputs.shard }}
        MCPCONFORM_ACTION_ARGS: ${{ inputs.args }}
        MCPCONFORM_ACTION_MERGE: ${{ inputs.merge }}
        MCPCONFORM_ACTION_JSON: ${{ inputs.json }}
        MCPCONFORM_ACTION_JUNIT: ${{ inputs.junit }}
        MCPCONFORM_ACTION_HTML: ${{ inputs.html }}
      run: bash "$GITHUB_ACTION_PATH/judge.sh"
