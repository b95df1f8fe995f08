# Requirements on transports that cannot be seen from outside.
- id: http.disconnect-cancels
  level: MUST
  since: 2026-07-28
  over: [http]
  link: basic/transports/streamable-http#cancellation
  asks: Closing a response stream cancels its request, and nothing more is sent for it.
  why: Users have no other way to stop a call over HTTP.
  unseen: Once the stream is closed, nothing is left on which to watch the request.
- id: http.event-id-stream
  level: SHOULD
  since: 2025-11-25
  until: 2025-11-25
  over: [http]
  link: basic/transports#resumability-and-redelivery
  asks: An event id holds enough to tell which stream it belongs to.
  why: The server cannot find the stream that a client wants to resume.
  unseen: Event ids mean something only to the server.
- id: http.version-default
  level: SHOULD
  since: 2025-06-18
  until: 2025-11-25
  over: [http]
  link: basic/transports#protocol-version-header
  asks: A request without a version header is taken as 2025-03-26, if nothing else tells its version.
  why: Older clients get messages that they cannot read.
  unseen: The server may know the version in another way, and later revisions mostly add members that are legal in that one too.
- id: transport.custom
  level: MUST
  link: basic/transports#custom-transports
  asks: A transport of the server's own keeps the message format and the protocol's flow, and is secured as is usual for its kind.
  why: Clients need special code for more than the transport.
  unseen: The runner speaks only the standard transports.
- id: transport.custom-framing
  level: SHOULD
  link: basic/transports#custom-transports
  asks: A transport of the server's own is documented, and from 2026-07-28 frames a byte stream as stdio does.
  why: Nobody else can write a client for it.
  unseen: The runner speaks only the standard transports.
- id: http.stream-choice
  level: SHOULD
  since: 2025-03-26
  until: 2025-11-25
  over: [http]
  link: basic/transports#listening-for-messages-from-the-server
  asks: Messages about a request go on its own stream and others on the GET stream, and a dropped connection does not cancel the request.
  why: Clients without a GET stream miss messages, and a network blip ends their calls.
  unseen: Only the server knows which request a message is about, and whether work went on after a disconnection.
- id: auth.offered
  level: SHOULD
  over: [http, sse]
  link: basic/transports#security-warning
  links: {2026-07-28: basic/transports/streamable-http#security--endpoint}
  asks: An HTTP server authenticates its clients.
  why: Anyone who can reach it can use it.
  unseen: A gateway in front of the server, or the network, may do it.
