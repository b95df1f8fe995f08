- id: jsonrpc.json
  level: MUST
  harm: outage
  over: [http, sse]
  link: basic#messages
  links: {2024-11-05: basic/messages}
  asks: A message body or message event holds one JSON-RPC message.
  why: Clients cannot read it, and lose whatever it was meant to say.
- id: jsonrpc.utf8
  level: MUST
  link: basic/transports
  links: {2024-11-05: "https://www.rfc-editor.org/rfc/rfc8259#section-8.1", 2026-07-28: basic/transports#messages}
  asks: Messages are encoded as UTF-8.
  why: Strict decoders reject the message, and lenient ones garble its text.
- id: jsonrpc.decoding
  from: jsonrpc.id-echo
  level: MUST
  link: basic/transports
  links: {2024-11-05: "https://www.rfc-editor.org/rfc/rfc8259#section-8.1", 2026-07-28: basic/transports#messages}
  asks: A request is read as UTF-8, also when the bytes of one character arrive in two reads.
  why: Text outside ASCII is damaged before the server acts on it.
- id: jsonrpc.version
  level: MUST
  harm: outage
  link: basic#messages
  links: {2024-11-05: basic/messages}
  asks: Every message has "jsonrpc" set to the string "2.0".
  why: The official SDKs discard such a message, and with it the reply or the notification.
- id: jsonrpc.envelope
  level: MUST
  harm: outage
  link: basic#messages
  links: {2024-11-05: basic/messages}
  asks: A response has a result or an error, never both; any other message has a string method.
  why: Clients cannot tell what kind of message it is, or whether the call succeeded.
- id: jsonrpc.error-object
  level: MUST
  link: basic#responses
  links: {2024-11-05: basic/messages#responses}
  asks: An error is an object with an integer code and a string message.
  why: Typed clients fail to decode the response, and the user never sees the error.
- id: jsonrpc.id-echo
  level: MUST
  harm: outage
  link: basic#responses
  links: {2024-11-05: basic/messages#responses}
  asks: A response carries the id of its request.
  why: Clients match replies by id, so they drop this one or take it for the reply to another request.
- id: jsonrpc.response
  level: MUST
  harm: outage
  link: https://www.jsonrpc.org/specification#response_object
  asks: Every valid request gets a response.
  why: The client gets neither a result nor an error that it can read, so the call fails or hangs.
- id: jsonrpc.one-response
  level: MUST
  link: https://www.jsonrpc.org/specification#response_object
  asks: A request gets only one response.
  why: Clients report the second as a protocol error, or pair it with a later request.
- id: jsonrpc.notification-reply
  level: MUST
  link: basic#notifications
  links: {2024-11-05: "https://www.jsonrpc.org/specification#notification"}
  asks: A notification is never answered, not even with an error.
  why: Clients get a response that fits no request, and several close the connection.
- id: jsonrpc.notification-id
  level: MUST
  link: basic#notifications
  links: {2024-11-05: basic/messages#notifications}
  asks: A notification has no id.
  why: Clients take it for a request and answer with an error instead of acting on it.
- id: jsonrpc.request-id
  level: MUST
  until: 2025-11-25
  link: basic#requests
  links: {2024-11-05: basic/messages#requests}
  asks: A request from the server has a string or integer id that is new in the session.
  why: The client's answer cannot be paired with the right request.
- id: jsonrpc.unknown-method
  level: MUST
  harm: edge
  link: https://www.jsonrpc.org/specification#error_object
  asks: A request for an unknown method gets the error -32601.
  why: Clients rely on this code to tell a missing feature from a failure.
- id: jsonrpc.no-batch
  level: MUST
  link: basic#messages
  links: {2024-11-05: basic/messages}
  asks: Messages are sent one at a time; only 2025-03-26 allows an array of them.
  why: Clients of other revisions reject the array and lose every message in it.

- id: robust.parse-error
  level: ROBUST
  harm: formality
  link: https://www.jsonrpc.org/specification#error_object
  asks: Text that is not JSON is refused, with -32700 or an HTTP error status.
  why: Whoever sent it gets no hint of what went wrong.
- id: robust.invalid-request
  level: ROBUST
  harm: formality
  link: https://www.jsonrpc.org/specification#error_object
  asks: JSON that is not a valid request is refused, with -32600 or an HTTP error status.
  why: A faulty client waits for ever, or has a broken request carried out.
- id: robust.survival
  level: ROBUST
  harm: feature
  link: https://www.jsonrpc.org/specification#error_object
  asks: The server keeps serving after a frame that it cannot use.
  why: One stray line ends the session and every call in it.
- id: robust.provoked
  level: ROBUST
  link: https://www.jsonrpc.org/specification#error_object
  asks: What the server sends after a malformed frame still follows the protocol.
  why: A faulty client gets a second fault in place of a hint at its own.
- id: robust.reply-id
  level: ROBUST
  harm: formality
  link: https://www.jsonrpc.org/specification#response_object
  asks: The reply to an unusual frame carries that frame's id, or null if it could not be read.
  why: The sender cannot pair the reply with what it sent.

- id: stdio.stdout-clean
  level: MUST
  harm: outage
  over: [stdio]
  link: basic/transports#stdio
  links: {2026-07-28: basic/transports/stdio}
  asks: Nothing but MCP messages is written to stdout.
  why: Clients parse every line, and show errors or disconnect. Send logs and banners to stderr.
- id: stdio.framing
  level: MUST
  harm: outage
  over: [stdio]
  link: basic/transports#stdio
  links: {2026-07-28: basic/transports/stdio}
  asks: Each message is one line that ends in a newline, with no header before it.
  why: Clients split at newlines, so they never see a whole message.

- id: sse.endpoint
  level: MUST
  harm: outage
  over: [sse]
  link: https://modelcontextprotocol.io/specification/2024-11-05/basic/transports#http-with-sse
  asks: The endpoint event names an address that takes the client's messages.
  why: No client can send anything.

- id: message.uri
  level: MUST
  since: 2025-11-25
  link: basic#icons
  asks: The src of an icon, and a server's websiteUrl, are URIs.
  why: Clients cannot open it, and those that validate formats reject the whole result.
- id: message.result
  level: MUST
  link: basic#schema
  links: {2024-11-05: basic/messages#responses}
  asks: A result has the members and types that the revision's schema gives it.
  why: Clients that validate reject the whole result, not only the wrong member.
- id: message.notification
  level: MUST
  link: basic#schema
  links: {2024-11-05: basic/messages#notifications}
  asks: A notification has the members and types that the revision's schema gives it.
  why: Clients drop it or report a protocol error.
- id: message.request
  level: MUST
  until: 2025-11-25
  link: basic#schema
  links: {2024-11-05: basic/messages#requests}
  asks: A request from the server has the members and types that the revision's schema gives it.
  why: Clients refuse it, and the call that needed it fails.
- id: message.error-data
  level: MUST
  since: 2025-11-25
  link: basic#schema
  asks: An error with a code that MCP defines carries the data that goes with that code.
  why: Clients cannot recover from the error without that data.

- id: errors.reserved
  level: MUST
  harm: edge
  since: 2026-07-28
  link: basic#error-codes
  asks: Of the codes from -32020 to -32099 only the defined ones are used, and never the retired -32002 or -32042.
  why: Clients act on these codes, and will give them a meaning that the server did not intend.
- id: errors.legacy-range
  level: SHOULD
  since: 2026-07-28
  link: basic#error-codes
  asks: The codes from -32000 to -32019 are not used.
  why: SDKs use them for local failures such as a timeout, so the error is mistaken for one of those.
- id: meta.key-format
  level: MUST
  harm: edge
  since: 2025-06-18
  link: basic#general-fields
  asks: A key in _meta is an optional dotted prefix and a slash, then a name that starts and ends with a letter or digit.
  why: Clients and gateways that validate keys drop the entry or the message.

- id: jsonrpc.batch
  level: MUST
  harm: edge
  since: 2025-03-26
  until: 2025-03-26
  link: basic#batching
  asks: The server accepts an array of messages, and answers each request in it.
  why: A client that batches waits for ever.
- id: meta.unknown-keys
  level: MUST
  link: basic#schema
  links: {2024-11-05: basic/messages#requests}
  asks: A request is served whatever else its _meta holds.
  why: Clients and gateways add progress tokens and trace context to requests, and the server may refuse those.
- id: robust.invalid-params
  level: ROBUST
  link: https://www.jsonrpc.org/specification#error_object
  asks: A request without a required parameter is refused.
  why: A faulty client waits for ever, or takes an empty result for success.
- id: robust.stray-response
  level: ROBUST
  harm: formality
  link: https://www.jsonrpc.org/specification#response_object
  asks: A response to nothing is not answered in turn.
  why: Two such peers answer each other without end.
- id: robust.large-message
  level: ROBUST
  harm: feature
  link: basic/transports
  asks: A large request is answered or refused.
  why: A call with a long argument, such as a file's text, hangs.
- id: robust.unknown-session
  level: ROBUST
  since: 2025-03-26
  until: 2025-11-25
  over: [http]
  link: basic/transports#session-management
  asks: A session id that the server never issued is refused.
  why: After a restart, clients go on in a session that the server has forgotten instead of starting a new one.
- id: stdio.exit
  level: SHOULD
  harm: feature
  since: 2026-07-28
  over: [stdio]
  link: basic/transports/stdio#shutdown
  asks: The server exits soon after its stdin closes.
  why: Every client that quits or crashes leaves a process behind.
- id: meta.trace
  level: MUST
  harm: edge
  since: 2026-07-28
  link: basic#_meta
  asks: traceparent, tracestate and baggage in _meta are in the W3C formats.
  why: Tracing libraries discard them, and the trace breaks at this server.
- id: errors.custom-range
  level: SHOULD
  since: 2026-07-28
  link: basic#error-codes
  asks: The server's own error codes lie outside -32768 to -32000.
  why: JSON-RPC keeps that range, and may give the code another meaning.
