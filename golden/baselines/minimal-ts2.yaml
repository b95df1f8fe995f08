# The faults of a minimal server on the TypeScript SDK 2.6.0, with its default settings.
version: 1
known:
  - rule: http.origin
    transport: http
    reason: It serves a foreign Origin unless the server adds a check.
  - rule: meta.notification
    transport: stdio
    reason: A notifications/cancelled without _meta, straight after discovery, turns the process to the legacy era.
  - rule: discover.unsupported-version
    transport: stdio
    reason: After one request in 2026-07-28, a request in any version is served.
