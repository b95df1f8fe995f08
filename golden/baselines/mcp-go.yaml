# The conformance example of github.com/mark3labs/mcp-go v1.6.0.
version: 1
known:
  - rule: http.origin
    reason: It serves a request from a foreign Origin.
  - rule: http.session-ended
    message: got HTTP 200
    reason: It accepts DELETE, and then goes on serving that session's id.
  - rule: logging.opt-in
    reason: test_tool_with_logging logs to a request that named no log level.
  - rule: capabilities.negotiated
    message: sampling/createMessage|elicitation/create
    reason: test_sampling and test_elicitation send their requests to a client that declared neither.
