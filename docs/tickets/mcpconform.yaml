# yaml-language-server: $schema=../mcpconform.schema.json
version: 1
command: [node, server.js]
env:
  TICKETS_DB: $DATA/tickets.json
scenarios: [scenarios]
lock: mcp.lock.json
baseline: known.yaml
require-coverage: true
