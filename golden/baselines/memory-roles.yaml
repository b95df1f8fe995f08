# The laws that server-memory 2026.8.31 breaks under its drafted profile.
# Each fault also shows with a plain client, without the runner.
version: 1
known:
  - scenario: ranking/any/at-once
    message: accepted
    reason: Each call reads and rewrites the whole file, so of several at once only the last is kept.
