# The laws that mcp-memory-libsql 0.0.17 breaks under its drafted profile.
# Each fault also shows with a plain client, without the runner.
version: 1
known:
  - scenario: ranking/any/wildcards
    message: in a query is a wildcard
    reason: It puts the query into a LIKE pattern unescaped.
