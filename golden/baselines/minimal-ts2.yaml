# The faults of a minimal server on the TypeScript SDK 2.6.0, with its default settings.
version: 1
known:
  - rule: http.origin
    transport: http
    reason: It serves a foreign Origin unless the server adds a check.
