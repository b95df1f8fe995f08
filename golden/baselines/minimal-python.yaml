# The faults of a minimal server on the Python SDK 1.28.1, with its default settings.
version: 1
known:
  - rule: jsonrpc.unknown-method
    reason: An unknown method gets -32602.
  - rule: jsonrpc.id-echo
    transport: http
    reason: An error of the transport has the id "server-error".
