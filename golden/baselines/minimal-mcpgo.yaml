# The faults of a minimal server on mcp-go 1.6.0, with its default settings.
version: 1
known:
  - rule: http.origin
    transport: http
    reason: It serves a foreign Origin unless the server adds a check.
  - rule: http.session-ended
    transport: http
    reason: It serves a session that has been deleted.
