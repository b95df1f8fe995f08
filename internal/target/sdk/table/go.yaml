# The types in table.go explain the fields, and words.jq the words of the conditions.

- id: go-sdk
  name: go-sdk
  signs:
    - when: resultLast("\"(capabilities\":|resultType\":\"complete\",\"_meta\":)")
    - ask: madeUpCursor
      when: .madeUpCursor | refusal(-32602; "invalid params$")
    - ask: numberCursor
      when: .numberCursor | test("unmarshaling .* into a \\*mcp\\.List\\w+Params")
  defaults:
    - rule: robust.reply-id
      does: It rounds an id above 2^53.
      when: roundedID
    - rule: robust.survival
      transport: stdio
      does: Server.Run returns at the first frame that it cannot read.
      when: (.sent.method? // null | type != "string") and (.message | test("the server ended \\(exit status [01]\\)"))
    - rule: logging.invalid-level
      does: It accepts any level.
      when: gotResult
    - rule: resources.not-found-legacy
      does: An unknown resource gets -32602 in the legacy era too.
      when: gotError(-32602; "^Resource not found$") and .received.error.data.uri == .sent.params.uri
    - rule: client.properties
      does: It writes a struct without fields as an object without properties.
      when: '.tool.inputSchema == {type: "object", additionalProperties: false}'
      setting: 'Set the tool''s InputSchema to json.RawMessage(`{"type":"object","properties":{}}`).'
    - rule: client.type-list
      does: It writes the type of a slice or a pointer as a list that starts with "null".
      when: .tool.inputSchema.additionalProperties == false and (.message | test("the list \\[\"null\",\"\\w+\"\\]$"))
      setting: Give the tool an InputSchema of your own, with one type for each property.
    - rule: jsonrpc.response
      transport: http
      does: In the legacy era, an unknown method gets HTTP 400 with plain text.
      when: .status == 400 and (.text | startswith("JSON RPC not handled:"))
    - rule: http.header-encoding
      transport: http
      does: It does not decode an Mcp-Name that is in base64.
      when: gotError(-32020; "^header mismatch. Mcp-Name header value '=\\?base64\\?")
    - rule: http.no-buffering
      transport: http
      does: Its streams lack X-Accel-Buffering.
      when: sdkStream
    - rule: http.origin
      transport: http
      does: It serves a foreign Origin.
      when: servedForeignOrigin
      setting: Wrap the handler in http.NewCrossOriginProtection().Handler.
    - rule: http.priming
      transport: http
      does: Its events have no ids.
      when: sdkStream
      setting: If the server keeps sessions, set StreamableHTTPOptions.EventStore to mcp.NewMemoryEventStore(nil).

- id: mcp-go
  name: mcp-go
  signs:
    - when: resultLast("\"(protocolVersion|_meta)\":") and (.tools == [] or (.page | test("\"tools\":\\[{\"(_meta|annotations)\":")))
    - ask: madeUpCursor
      when: .madeUpCursor | refusal(-32602; "^illegal base64 data at input byte")
    - ask: numberCursor
      when: .numberCursor | refusal(-32600; "^unparsable \\S+ request")
  defaults:
    - rule: robust.invalid-request
      does: It serves a request whose id is an object. Over stdio, other JSON that is not a message gets -32700.
      when: (.sent.id? // null | type == "object") and gotResult or gotError(-32700; "^Failed to parse message$")
    - rule: robust.stray-response
      transport: stdio
      does: It takes an error response for a request.
      when: gotError(-32601; "^Method  not found$")
    - rule: jsonrpc.batch
      transport: stdio
      does: It refuses a batch.
      when: gotNothing
    - rule: jsonrpc.batch
      transport: http
      does: It refuses a batch.
      when: gotError(-32700; "^request body is not valid json")
    - rule: logging.invalid-level
      does: In 2026-07-28 it accepts any level.
      when: .sent.method == "server/discover" and gotResult
    - rule: http.no-buffering
      transport: http
      does: Its streams lack X-Accel-Buffering.
      when: sdkStream
    - rule: http.origin
      transport: http
      does: It serves a foreign Origin.
      when: servedForeignOrigin
    - rule: http.priming
      transport: http
      does: Its streams do not start with an empty event.
      when: sdkStream
    - rule: http.session-ended
      transport: http
      does: It serves a session that has been deleted.
      when: .status == 200 and (.sentHeaders["mcp-session-id"] | startswith("mcp-session-"))
      setting: Give NewStreamableHTTPServer the option WithStateful(true).
    - rule: http.session-missing
      transport: http
      does: A request without its session id gets HTTP 404.
      when: .status == 404 and .text == "Invalid session ID"
