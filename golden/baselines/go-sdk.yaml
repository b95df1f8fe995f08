# The everything-server of github.com/modelcontextprotocol/go-sdk v1.8.0.
version: 1
known:
  - rule: jsonrpc.response
    transport: http
    revision: "2025-11-25"
    message: 'HTTP 400 .*JSON RPC not handled'
    reason: A request for an unknown method gets HTTP 400 and plain text, not a JSON-RPC response.
  - rule: jsonrpc.response
    scenario: protocol/http/resume
    reason: test_reconnection closes its stream before any event id, so the response can never be fetched.
  - rule: http.origin
    reason: It serves a request from a foreign Origin.
  - rule: http.header-encoding
    scenario: protocol/http/name-header
    reason: It compares an Mcp-Name in base64 with the body without decoding it.
  - rule: message.notification
    message: progressToken is null
    reason: test_tool_with_progress reports progress with a null token to a call that gave none.
  - rule: capabilities.negotiated
    message: sampling/createMessage
    reason: test_sampling sends its request to a client that did not declare sampling.
  - rule: input.declared
    message: elicitation
    reason: test_input_required_result_prompt asks for elicitation from a request that did not declare it.
  - rule: message.result
    message: messages is null
    reason: The prompt that its list-change fixture adds returns null where an array of messages is required.
  - rule: http.routing-headers
    scenario: protocol/http/argument-header
    message: outside ASCII got HTTP 200
    reason: It serves a call whose Mcp-Param header holds characters outside ASCII, which it must refuse.
  - rule: elicitation.mode
    revision: "2026-07-28"
    reason: test_input_required_result_capabilities sends a form to a client that declared only URL mode.
