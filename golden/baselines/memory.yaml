# npm @modelcontextprotocol/server-memory 2026.8.31.
version: 1
known:
  - rule: jsonrpc.batch
    reason: It agrees to 2025-03-26, which requires batches, and then ignores an array on stdin.
