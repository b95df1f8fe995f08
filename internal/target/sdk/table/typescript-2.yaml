# The types in table.go explain the fields, and words.jq the words of the conditions.

- id: ts2-mcpserver
  name: TypeScript SDK 2.x
  part: McpServer
  base: ts2
  signs:
    - &order
      when: resultFirst
    - &validation
      ask: numberCursor
      when: .numberCursor | zod4Refusal or refusal(-32602; "^Invalid params for \\S+ \\[\n")
    # Version 1.23 gives the same two answers as 2.4, but writes draft-07 and does not speak 2025-11-25.
    - &version
      ask: taskPing
      when: >-
        (.numberCursor | zod4Refusal | not) or (legacy | not)
        or (.taskPing | startswith("{\"result\":{}")) and (.revision >= "2025-11-25" or any(.tools[]; .inputSchema | draft2020))
    # zod by itself writes $schema first.
    - when: >-
        .capabilities.tools.listChanged != null and everyTool(.inputSchema | draft2020 or takesNothing)
        and (.page | contains("\"inputSchema\":{\"$schema\"") | not)
  defaults:
    - rule: pagination.invalid-cursor
      does: It ignores cursors.
      when: mcpServerIgnoredCursor
    - rule: resources.not-found-legacy
      does: An unknown resource gets -32602 in the legacy era too.
      when: gotError(-32602; "^Resource not found") and .received.error.data.uri == .sent.params.uri

- id: ts2
  name: TypeScript SDK 2.x
  part: Server
  signs: [*order, *validation, *version]
  defaults:
    - rule: robust.parse-error
      transport: stdio
      does: It ignores text that is not JSON.
      when: ignoredText
    - rule: robust.invalid-request
      transport: stdio
      does: It ignores JSON that is not a message.
      when: gotNothing
    - rule: jsonrpc.batch
      transport: stdio
      does: It ignores a batch.
      when: gotNothing
    - rule: meta.notification
      transport: stdio
      does: A notification without _meta, straight after discovery, turns the process to the legacy era.
      when: .sent.method == "server/discover" and gotError(-32601; "^Method not found$")
    - rule: discover.unsupported-version
      transport: stdio
      does: After one request in 2026-07-28, it serves any version.
      when: gotResult and (.message | startswith("after a request in"))
    - rule: logging.invalid-level
      does: In early versions, an unknown level gets -32603.
      when: zodRefusedLevel
    - rule: robust.reply-id
      transport: http
      does: It rounds an id above 2^53 as it refuses it.
      when: roundedID and gotError(-32600; "^Bad Request. the request body is not a valid JSON-RPC message$")
    - rule: http.origin
      transport: http
      does: It serves a foreign Origin.
      when: servedForeignOrigin
      setting: Check each request with localhostOriginValidation() or originValidation(...), from @modelcontextprotocol/node.
    - rule: http.priming
      transport: http
      does: Its events have no ids.
      when: sdkStream
      setting: If the server keeps sessions, give NodeStreamableHTTPServerTransport an eventStore.
