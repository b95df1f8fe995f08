# The laws that mcp-ripgrep 0.4.0 breaks under its drafted profile.
# Each fault also shows with a plain client, without the runner.
version: 1
known:
  - scenario: search/any/limit
    message: gave 30 files
    reason: It applies maxResults to each file, not to the search.
  - scenario: search/any/dash-pattern
    message: unrecognized flag
    reason: It passes the pattern to ripgrep without -e or --.
