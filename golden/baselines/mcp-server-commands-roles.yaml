# The laws that mcp-server-commands 0.5.0 breaks under its drafted profile.
# Each fault also shows with a plain client, without the runner.
version: 1
known:
  - scenario: process/any/exit-status
    message: status 173
    reason: It says that a command failed, but not with which status.
  - scenario: process/any/reads-stdin
    message: no reply
    reason: It leaves a command's stdin open, and has no timeout.
  - scenario: timeouts/any/cancel
    message: still running
    reason: A cancelled command runs on.
  - scenario: timeouts/any/outlives
    message: still running
    reason: A command that is running outlives the server.
