# The faults of a minimal server on go-sdk 1.8.0, with its default settings.
version: 1
known:
  - rule: http.origin
    transport: http
    reason: It serves a foreign Origin unless the server adds a check.
  - rule: http.header-encoding
    transport: http
    reason: It does not decode an Mcp-Name that is in base64.
  - rule: jsonrpc.response
    transport: http
    reason: In the legacy era, an unknown method gets HTTP 400 with plain text.
