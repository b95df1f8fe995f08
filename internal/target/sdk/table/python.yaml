# The types in table.go explain the fields, and words.jq the words of the conditions.

- id: fastmcp
  name: fastmcp
  base: python
  signs:
    - &greeting
      when: resultLast("\"protocolVersion\":\"[^\"]+\",\"capabilities\":{\"experimental\":{")
    - when: everyTool(._meta | .fastmcp // ._fastmcp | has("tags"))
  defaults:
    - rule: pagination.invalid-cursor
      does: It ignores cursors.
      when: ignoredCursor
      setting: Give FastMCP a list_page_size.
    - rule: tools.unknown
      does: An unknown tool gets a result with isError.
      when: 'gotToolError("Unknown tool: ''\(.sent.params.name)''")'
    - rule: prompts.errors
      does: An unknown prompt, or a missing argument, gets the code 0.
      when: gotError(0; "^(Unknown prompt|Error rendering prompt '.*'. Missing required arguments). ")
    - rule: http.origin
      transport: http
      does: It serves a foreign Origin.
      when: servedForeignOrigin
    - rule: http.priming
      transport: http
      does: Its events have no ids.
      when: sdkStream
      setting: If the server keeps sessions, serve http_app(event_store=EventStore()), with EventStore from fastmcp.server.event_store.

- id: python-fastmcp
  name: Python SDK
  part: FastMCP
  base: python
  signs:
    - *greeting
    - when: >-
        .capabilities.prompts.listChanged == false and .capabilities.resources.subscribe == false
        and everyTool(.inputSchema.title | endswith("Arguments"))
  defaults:
    - rule: pagination.invalid-cursor
      does: It ignores cursors.
      when: ignoredCursor
    - rule: tools.unknown
      does: An unknown tool gets a result with isError.
      when: 'gotToolError("Unknown tool: \(.sent.params.name)")'
    - rule: prompts.errors
      does: An unknown prompt, or a missing argument, gets the code 0.
      when: gotError(0; "^(Unknown prompt|Missing required arguments). ")
    - rule: resources.not-found-legacy
      does: An unknown resource gets the code 0.
      when: gotError(0; "^Unknown resource. ")
    - rule: client.ref
      does: It writes an argument that is a model or an enum as a $ref.
      when: .tool.inputSchema | has("$defs")
    - rule: http.origin
      transport: http
      does: It serves a foreign Origin, unless its host is that of loopback.
      when: servedForeignOrigin
      setting: Give FastMCP transport_security=TransportSecuritySettings(allowed_hosts=[...], allowed_origins=[...]).
    - rule: http.priming
      transport: http
      does: Its events have no ids.
      when: sdkStream
      setting: If the server keeps sessions, give FastMCP an event_store.

- id: python
  name: Python SDK
  part: Server
  signs:
    - *greeting
    # Some versions that are older than this revision crash on a request that they cannot validate.
    - when: .revision >= "2025-06-18"
    - ask: numberCursor
      when: .numberCursor | refusal(-32602; "^Invalid request parameters$") and fromjson.error.data == ""
  defaults:
    - rule: jsonrpc.unknown-method
      does: An unknown method gets -32602.
      when: gotError(-32602; "^Invalid request parameters$")
    - rule: robust.parse-error
      transport: stdio
      does: Text that is not JSON gets no response.
      when: ignoredText
    - rule: robust.invalid-request
      transport: stdio
      does: JSON that is not a message gets no response.
      when: gotNothing
    - rule: jsonrpc.batch
      transport: stdio
      does: A batch gets no response.
      when: gotNothing
    - rule: robust.provoked
      transport: stdio
      does: It sends a log message about a frame that it cannot read, without declaring logging.
      when: &logged .received.params.logger == "mcp.server.exception_handler"
    - rule: logging.declared
      transport: stdio
      does: It sends the same message about a batch.
      when: *logged
    - rule: robust.invalid-request
      transport: http
      does: It takes a request whose id is an object for a notification.
      when: .status == 202 and (.sent.id | type == "object")
    - rule: jsonrpc.batch
      transport: http
      does: It refuses a batch.
      when: gotError(-32602; "^Validation error. \\d+ validation errors for JSONRPCMessage")
    - rule: jsonrpc.id-echo
      transport: http
      does: An error of the transport has the id "server-error".
      when: &serverError .received.id == "server-error" and .status >= 400
    - rule: robust.reply-id
      transport: http
      does: So has the error for a message that it cannot read.
      when: *serverError
    - rule: http.origin
      transport: http
      does: It serves a foreign Origin.
      when: servedForeignOrigin
      setting: Give StreamableHTTPSessionManager security_settings=TransportSecuritySettings(allowed_hosts=[...], allowed_origins=[...]).
    - rule: http.priming
      transport: http
      does: Its events have no ids.
      when: sdkStream
      setting: If the server keeps sessions, give StreamableHTTPSessionManager an event_store.
