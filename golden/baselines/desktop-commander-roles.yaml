# The laws that Desktop Commander 0.2.52 breaks under its drafted profile.
# Each fault also shows with a plain client, without the runner.
version: 1
known:
  - scenario: search/any/limit
    message: gave 30 files
    reason: It applies maxResults to each file, not to the search.
  - scenario: process/any/false-prompt
    message: look like prompts
    reason: It takes a finished line that ends in > for a prompt.
  - scenario: process/any/split-character
    message: euro sign
    reason: It decodes each read of the output by itself.
  - scenario: process/any/stop
    message: still running
    reason: It ends the shell, but not what that has started.
  - scenario: timeouts/any/cancel
    message: still running
    reason: A cancelled command runs on.
  - scenario: timeouts/any/outlives
    message: still running
    reason: A command that is running outlives the server.
