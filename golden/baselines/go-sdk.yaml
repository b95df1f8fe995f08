# The everything-server of github.com/modelcontextprotocol/go-sdk v1.8.0.
version: 1
known:
  - rule: jsonrpc.response
    transport: http
    revision: "2025-11-25"
    message: 'HTTP 400 .*JSON RPC not handled'
    reason: >-
      A request for an unknown method gets HTTP 400 and plain text, not the error -32601.
      The transports page ("Sending Messages to the Server", point 5) says that a request
      MUST be answered with JSON or an event stream, and JSON-RPC that every call gets a
      response.
