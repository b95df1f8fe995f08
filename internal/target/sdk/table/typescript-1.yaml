# The types in table.go explain the fields, and words.jq the words of the conditions.

- id: ts1-early-mcpserver
  name: TypeScript SDK 1.x
  part: McpServer, up to 1.22
  base: ts1-mcpserver
  signs:
    - &order
      when: resultFirst and legacy
    - ask: numberCursor
      when: .numberCursor | zod3Refusal
    - when: >-
        .capabilities.tools.listChanged == true and (.page | contains("\"tools\":[{\"name\":"))
        and everyTool(.inputSchema | draft7 or takesNothing or . == {type: "object"})
  defaults:
    - rule: client.properties
      does: In early versions, a tool without an inputSchema is listed as an object without properties.
      when: '.tool.inputSchema == {type: "object"}'
      setting: "Give the tool an empty shape, inputSchema: {}."
    - rule: client.output-dialect
      does: It writes an outputSchema in draft-07.
      when: .tool.outputSchema | draft7

- id: ts1-mcpserver
  name: TypeScript SDK 1.x
  part: McpServer
  base: ts1
  signs:
    - *order
    - &validation
      ask: numberCursor
      when: .numberCursor | zod3Refusal or zod4Refusal
    # Up to 2.4 at least, version 2 words its refusal as 1.23 and later do. But it has no tasks.
    - &version
      ask: taskPing
      when: >-
        (.numberCursor | zod3Refusal) or .capabilities.tasks != null
        or (.taskPing | refusal(-32603; "^Server does not support task creation"))
    - when: .capabilities.tools.listChanged == true and everyTool(.execution.taskSupport != null and (.inputSchema | draft7 or takesNothing))
  defaults:
    - rule: pagination.invalid-cursor
      does: It ignores cursors.
      when: mcpServerIgnoredCursor
    - rule: tools.unknown
      does: An unknown tool gets a result with isError.
      when: 'gotToolError("MCP error -32602: Tool \(.sent.params.name) not found")'
    - rule: resources.not-found-legacy
      does: An unknown resource gets -32602.
      when: gotError(-32602; "^MCP error -32602. Resource \\S+ not found$")
    - rule: client.output-dialect
      does: It writes an outputSchema in draft-07.
      when: .tool.outputSchema | draft7
      setting: 'With zod 4, end the outputSchema''s z.object(...) with .meta({ $schema: "https://json-schema.org/draft/2020-12/schema" }).'
    - rule: client.tuple
      does: It writes z.tuple in the form of draft-07.
      when: (.tool.inputSchema | draft7) and (.message | contains("a list of schemas"))

- id: ts1
  name: TypeScript SDK 1.x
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
    - rule: robust.reply-id
      does: In early versions, it rounds an id above 2^53.
      when: roundedID
    - rule: logging.invalid-level
      does: An unknown level gets -32603.
      when: zodRefusedLevel
    - rule: tasks.ignored
      does: A call that asks for a task gets -32603 from a server without tasks.
      when: gotError(-32603; "^Server does not support task creation")
    - rule: http.origin
      transport: http
      does: It serves a foreign Origin.
      when: servedForeignOrigin
      setting: "Give StreamableHTTPServerTransport enableDnsRebindingProtection: true and a list of allowedOrigins."
    - rule: http.priming
      transport: http
      does: Its events have no ids.
      when: sdkStream
      setting: If the server keeps sessions, give StreamableHTTPServerTransport an eventStore.
