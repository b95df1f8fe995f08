# The faults of a minimal server on the TypeScript SDK 1.32.3, with its default settings.
version: 1
known:
  - rule: http.origin
    transport: http
    reason: It serves a foreign Origin unless the server adds a check.
