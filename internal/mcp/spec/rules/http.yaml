- id: http.content-type
  level: MUST
  harm: outage
  since: 2025-03-26
  over: [http]
  link: basic/transports#sending-messages-to-the-server
  links: {2026-07-28: basic/transports/streamable-http#sending-messages}
  asks: The response to a request is labelled application/json or text/event-stream, and is what its label says.
  why: Clients choose their parser by the label, and refuse any other.
- id: http.notification-status
  level: MUST
  harm: outage
  since: 2025-03-26
  over: [http]
  link: basic/transports#sending-messages-to-the-server
  links: {2026-07-28: basic/transports/streamable-http#sending-messages}
  asks: An accepted notification or response gets status 202 and no body.
  why: Strict clients fail the handshake at notifications/initialized, or try to parse a body that is not a message.
- id: sse.framing
  level: MUST
  harm: outage
  over: [http, sse]
  link: https://html.spec.whatwg.org/multipage/server-sent-events.html#event-stream-interpretation
  asks: A message in an event stream is the data of an unnamed or "message" event that ends in a blank line.
  why: Clients never receive any other event, so the call hangs.
- id: sse.content-type
  level: MUST
  harm: outage
  over: [sse]
  link: https://modelcontextprotocol.io/specification/2024-11-05/basic/transports#http-with-sse
  asks: The event stream is labelled text/event-stream.
  why: EventSource clients refuse the connection.
- id: http.error-status
  level: MUST
  harm: edge
  since: 2026-07-28
  over: [http]
  link: basic/transports/streamable-http#protocol-version-header
  asks: An unknown method gets status 404, and a missing client capability 400.
  why: Gateways and clients go by the status to tell a refusal from a result.
- id: http.related
  level: MUST
  harm: exposure
  since: 2026-07-28
  over: [http]
  link: basic/transports/streamable-http#receiving-messages
  asks: A response stream carries only notifications about its own request.
  why: Another request, perhaps another user's, is shown progress that is not its own.
- id: http.no-buffering
  level: SHOULD
  since: 2026-07-28
  over: [http]
  link: basic/transports/streamable-http#receiving-messages
  asks: "An event stream has the header X-Accel-Buffering: no."
  why: Behind nginx, progress and change notifications are held back until the stream ends.
- id: http.priming
  level: SHOULD
  since: 2025-11-25
  until: 2025-11-25
  over: [http]
  link: basic/transports#sending-messages-to-the-server
  asks: A response stream starts with an event that has an id and no data.
  why: If the connection drops before the first message, the client cannot resume and loses the response.
- id: http.event-id
  level: MUST
  since: 2025-03-26
  until: 2025-11-25
  over: [http]
  link: basic/transports#resumability-and-redelivery
  asks: No two streams of a session use the same event id.
  why: A client that resumes is sent the messages of the wrong stream.
- id: http.get-no-response
  level: MUST
  since: 2025-03-26
  until: 2025-11-25
  over: [http]
  link: basic/transports#listening-for-messages-from-the-server
  asks: The GET stream carries no response, unless it resumes a request's stream.
  why: Clients that do not open that stream never get the response.
- id: http.session-id
  level: MUST
  since: 2025-03-26
  until: 2025-11-25
  over: [http]
  link: basic/transports#session-management
  asks: A session id consists of visible ASCII characters.
  why: HTTP libraries refuse to send it back, or change it.

- id: http.origin
  level: MUST
  harm: exposure
  over: [http, sse]
  link: basic/transports#security-warning
  links: {2026-07-28: basic/transports/streamable-http}
  asks: A request whose Origin is foreign is refused.
  why: The Origin is how a server tells the user's own client from a web page that the user happens to visit.
- id: http.origin-guarded
  from: http.origin
  level: ROBUST
  over: [http, sse]
  link: basic/transports#security-warning
  links: {2026-07-28: basic/transports/streamable-http}
  asks: A server that demands credentials in a header also refuses a foreign Origin, unless it is meant for every web page.
  why: A page cannot get in without the credentials, but any page that learns them can use them from the user's network.
- id: http.host
  level: MUST
  harm: exposure
  over: [http, sse]
  link: basic/transports#security-warning
  links: {2026-07-28: basic/transports/streamable-http}
  asks: A local server refuses a foreign Origin even if the Host header has the same name.
  why: By DNS rebinding, any web page that the user visits can call the tools.
- id: http.origin-status
  level: MUST
  harm: edge
  since: 2025-11-25
  over: [http]
  link: basic/transports#security-warning
  links: {2026-07-28: basic/transports/streamable-http}
  asks: A foreign Origin is refused with status 403.
  why: Clients take other statuses as a reason to log in again, or to try an older transport.
- id: http.stream-ends
  level: SHOULD
  since: 2025-03-26
  over: [http]
  link: basic/transports#sending-messages-to-the-server
  links: {2026-07-28: basic/transports/streamable-http#receiving-messages}
  asks: A response stream ends after its response.
  why: Each call holds a connection open, until the client's pool runs out.
- id: http.get
  level: MUST
  since: 2025-03-26
  until: 2025-11-25
  over: [http]
  link: basic/transports#listening-for-messages-from-the-server
  asks: GET opens an event stream, or gets status 405.
  why: Clients report any other answer as an error, and take 404 for the end of their session.
- id: http.version-header
  level: MUST
  harm: edge
  since: 2025-06-18
  until: 2025-11-25
  over: [http]
  link: basic/transports#protocol-version-header
  asks: A request whose version header is invalid or unsupported gets status 400.
  why: The client is served under rules that it did not ask for.
- id: http.session-secure
  level: SHOULD
  harm: exposure
  since: 2025-03-26
  until: 2025-11-25
  over: [http]
  link: basic/transports#session-management
  asks: Session ids are unique and cannot be guessed. The runner wants two that differ, of 16 characters or more.
  why: Whoever guesses an id takes over that session.
- id: http.session-missing
  level: SHOULD
  since: 2025-03-26
  until: 2025-11-25
  over: [http]
  link: basic/transports#session-management
  asks: A server that requires a session id refuses a request without one with status 400.
  why: Clients take other statuses for an ended session or a failure of the server.
- id: http.session-ended
  level: MUST
  since: 2025-03-26
  until: 2025-11-25
  over: [http]
  link: basic/transports#session-management
  asks: A request in a session that has ended gets status 404.
  why: Only 404 makes a client start a new session. After any other status it keeps using the one that has ended.
- id: http.one-stream
  level: MUST
  since: 2025-03-26
  until: 2025-11-25
  over: [http]
  link: basic/transports#multiple-connections
  asks: Each message is sent on only one stream.
  why: The client acts on it twice.
- id: http.retry
  level: SHOULD
  since: 2025-11-25
  until: 2025-11-25
  over: [http]
  link: basic/transports#sending-messages-to-the-server
  asks: A server that closes a response stream early first says when to reconnect.
  why: Clients reconnect at once, in a tight loop, or only after a long default wait.
- id: http.routing-headers
  level: MUST
  since: 2026-07-28
  over: [http]
  link: basic/transports/streamable-http#server-validation
  asks: A request gets status 400 and -32020 if, and only if, a version, method, name or argument header is missing or disagrees with the body. A gateway may refuse it with a status alone.
  why: A gateway allows or routes the request by its headers, and the server then does something else. Or a valid request is refused.
- id: http.header-encoding
  from: http.routing-headers
  level: MUST
  since: 2026-07-28
  over: [http]
  link: basic/transports/streamable-http#value-encoding
  asks: A name or argument header in base64 is decoded before it is compared with the body.
  why: Clients must encode a name or value that is not plain ASCII, so each such request is refused.
- id: http.legacy-traffic
  level: SHOULD
  since: 2026-07-28
  over: [http]
  link: basic/transports/streamable-http#earlier-streamable-http-revisions
  asks: A server without a handshake answers GET and DELETE with 405, and ignores session and event ids.
  why: Older clients and gateways wait on a stream, or keep a session, that does not exist.
- id: http.loopback
  level: SHOULD
  harm: exposure
  over: [http, sse]
  link: basic/transports#security-warning
  links: {2026-07-28: basic/transports/streamable-http#security--endpoint}
  asks: A server that runs locally listens on loopback only.
  why: Anyone on the same network can call its tools.
- id: http.replay
  level: MUST
  since: 2025-03-26
  until: 2025-11-25
  over: [http]
  link: basic/transports#resumability-and-redelivery
  asks: A resumed stream replays nothing of another stream.
  why: The client gets a response twice, or one that it no longer waits for.

- id: client.get-headers
  level: CLIENT
  harm: edge
  since: 2025-03-26
  until: 2025-11-25
  over: [http]
  link: https://fetch.spec.whatwg.org/#fetch-method
  asks: The headers of the GET stream are sent at once, not with its first event.
  why: A fetch returns only when the headers have come. Until then a client cannot tell an open stream from a server that hangs.
- id: client.cors
  level: CLIENT
  since: 2025-03-26
  over: [http]
  link: https://fetch.spec.whatwg.org/#http-cors-protocol
  asks: A server that turns CORS on answers the preflight, allows the protocol's request headers and DELETE, and exposes its session id.
  why: The browser blocks the request or hides the id, so a client in a web page cannot connect.
- id: client.cors-sign-in
  level: CLIENT
  since: 2025-06-18
  over: [http]
  link: https://fetch.spec.whatwg.org/#http-cors-protocol
  asks: An OAuth server that turns CORS on lets a page read its 401, the challenge in it, and its metadata.
  why: The browser hides them, so a client in a web page never learns where to sign in.
- id: client.redirect
  level: CLIENT
  over: [http]
  link: https://github.com/anomalyco/opencode/issues/6247
  asks: The server answers at its URL, without a redirect.
  why: Some clients and gateways do not follow the redirect of a POST, so they cannot connect to this URL.
