# npm @modelcontextprotocol/server-everything 2026.8.31.
version: 1
known:
  - rule: http.origin
    reason: It opens a session, or an HTTP+SSE stream, for a request from a foreign Origin.
  - rule: http.session-ended
    message: got HTTP 400
    reason: After DELETE, the session's id gets status 400 where 404 is required.
