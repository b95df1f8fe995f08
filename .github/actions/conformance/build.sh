#!/usr/bin/env bash
# Builds the runner from the Action's own checkout, so that the two always match.
set -euo pipefail

# The job's Go settings are for its own code.
unset GOOS GOARCH
export CGO_ENABLED=0 GOWORK=off GOTOOLCHAIN=auto

cd "$GITHUB_ACTION_PATH/../../.."
program=$RUNNER_TEMP/mcpconform/conformance$(go env GOEXE)
go build -mod=readonly -trimpath -buildvcs=false -o "$program" ./cmd/conformance
echo "program=$program" >>"$GITHUB_OUTPUT"
