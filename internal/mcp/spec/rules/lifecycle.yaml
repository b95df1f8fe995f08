- id: lifecycle.initialize
  level: MUST
  harm: outage
  until: 2025-11-25
  link: basic/lifecycle#initialization
  asks: A valid initialize request is answered with the server's version, capabilities and identity.
  why: A client that sends this request cannot connect.
- id: lifecycle.version
  level: MUST
  until: 2025-11-25
  link: basic/lifecycle#version-negotiation
  asks: The server repeats an offered version if it speaks it, and otherwise names one that it does speak.
  why: A newer client believes that the server speaks its version, and fails later in ways that are hard to trace.
- id: lifecycle.version-latest
  level: SHOULD
  until: 2025-11-25
  link: basic/lifecycle#version-negotiation
  asks: Offered a version that it does not speak, the server names its newest.
  why: Newer clients get an older protocol than both sides could use.
- id: lifecycle.early-request
  level: SHOULD
  harm: feature
  until: 2025-11-25
  link: basic/lifecycle#initialization
  asks: Until the client says that it is initialized, the server sends it no request but ping.
  why: The client has not set up its handlers yet, and refuses or loses the request.
- id: lifecycle.ping
  level: MUST
  until: 2025-11-25
  link: basic/utilities/ping#behavior-requirements
  asks: A ping gets an empty result.
  why: Clients that ping to check health drop the connection.
- id: lifecycle.probe
  level: ROBUST
  harm: outage
  until: 2025-11-25
  over: [stdio]
  link: https://modelcontextprotocol.io/specification/2026-07-28/basic/transports/stdio#backward-compatibility
  asks: An unknown request before initialize leaves the server able to initialize.
  why: Clients that speak both eras open with server/discover, and cannot fall back if that kills the server.

- id: discover.required
  level: MUST
  harm: outage
  since: 2026-07-28
  link: server/discover
  asks: The server answers server/discover, and lists the version in use among those it supports.
  why: Clients that probe take the server for a legacy one and cannot connect.
- id: discover.unsupported-version
  level: MUST
  since: 2026-07-28
  link: basic/versioning#protocol-version-negotiation
  asks: Each request in a version that the server does not speak gets -32022 with the versions that it does, also after others have been served.
  why: A newer client cannot find a common version, or is served under rules that it did not ask for.
- id: meta.required
  level: MUST
  harm: edge
  since: 2026-07-28
  link: basic#general-fields
  asks: A request without a protocol version or client capabilities in _meta gets -32602, and over HTTP status 400.
  why: The server guesses what the client can do, and sends it things that it cannot handle.
- id: meta.server-info
  level: SHOULD
  since: 2026-07-28
  link: basic#general-fields
  asks: Every result names the server in _meta.
  why: Without a handshake, clients have nothing else to show or log as the server's name.
- id: result.type
  level: MUST
  harm: outage
  since: 2026-07-28
  link: basic#resulttype
  asks: Every result has a resultType that the protocol or a declared extension defines.
  why: Clients cannot tell a finished result from one that asks for more input.
- id: caching.hints
  level: MUST
  since: 2026-07-28
  link: server/utilities/caching#cacheable-results
  asks: Discovery, lists and resource reads carry a ttlMs of 0 or more and a cacheScope.
  why: Clients that validate reject the result, and gateways cannot know whether to share it.

- id: capabilities.served
  level: MUST
  harm: outage
  link: basic/lifecycle#capability-negotiation
  links: {2026-07-28: server/tools#capabilities}
  asks: A server serves the requests of each feature that it declares, such as the list of its tools, prompts or resources.
  why: Clients list what is declared as they connect, and many treat an error as a failed connection.
- id: pagination.ends
  level: SHOULD
  harm: feature
  link: server/utilities/pagination#implementation-guidelines
  asks: Following the cursors reaches a last page, and shows each item once.
  why: Clients page for ever, or show items twice.
- id: pagination.invalid-cursor
  level: SHOULD
  harm: formality
  link: server/utilities/pagination#error-handling
  asks: A cursor that the server did not issue gets the error -32602.
  why: A client with a stale cursor takes the first page, or an empty one, for the rest of the list.

- id: discover.extension-id
  level: MUST
  harm: edge
  since: 2026-07-28
  link: basic/versioning#extension-negotiation
  asks: An extension's id has a dotted prefix, a slash and a name.
  why: Unprefixed ids collide with those of other vendors.
- id: caching.page-scope
  level: MUST
  harm: exposure
  since: 2026-07-28
  link: server/utilities/caching#interaction-with-pagination
  asks: All pages of a list have one cacheScope.
  why: A shared cache hands part of one user's list to another.
- id: capabilities.declared
  level: MUST
  harm: outage
  link: server/tools#capabilities
  asks: A server that offers tools, prompts or resources declares that capability.
  why: Clients ask only for what is declared, so users never see them.
- id: capabilities.respected
  level: SHOULD
  until: 2025-03-26
  link: basic/lifecycle#operation
  asks: The server uses only what the handshake has declared, on its side and the client's.
  why: The client has no handler for the message, and ignores it or fails the call.
- id: capabilities.negotiated
  level: MUST
  since: 2025-06-18
  until: 2025-11-25
  link: basic/lifecycle#operation
  asks: The server uses only what the handshake has declared, on its side and the client's.
  why: The client has no handler for the message, and ignores it or fails the call.

- id: discover.legacy-client
  level: SHOULD
  since: 2026-07-28
  link: basic/versioning#backward-compatibility-with-initialization-based-versions
  asks: A server without a handshake names its versions when it refuses initialize.
  why: That message is all that the user of an older client gets to see.
- id: lists.changed
  level: SHOULD
  harm: feature
  link: server/tools#list-changed-notification
  asks: A server that declares listChanged announces each change to that list.
  why: Clients keep the old list until they reconnect.

- id: discover.optional
  level: MUST
  harm: outage
  since: 2026-07-28
  link: basic#statelessness
  asks: A request is served whether or not server/discover came before it.
  why: Clients need not discover, and one that has done so before does not do it again for a new connection.
- id: meta.notification
  level: MUST
  since: 2026-07-28
  over: [stdio]
  link: basic#statelessness
  asks: A notification without _meta does not change how later requests are served.
  why: Only requests must carry _meta. A client that cancels as the specification shows loses the server until it restarts it.
- id: meta.anonymous
  from: discover.required
  level: MUST
  harm: outage
  since: 2026-07-28
  link: basic#general-fields
  asks: A request is served without clientInfo in its _meta, which is optional.
  why: A client that is set not to name itself has every request refused.
- id: meta.capabilities
  from: discover.required
  level: MUST
  harm: outage
  since: 2026-07-28
  link: basic/versioning#extension-negotiation
  asks: Discovery is served whatever capabilities the client declares.
  why: A client that can do more than the server knows of cannot connect.
- id: lists.same-for-all
  level: MUST
  since: 2026-07-28
  link: server/tools#capabilities
  asks: A list does not depend on the connection. The runner compares the names of tools and prompts.
  why: A cached list is wrong for the next request.
- id: client.counter-offer
  level: CLIENT
  harm: outage
  until: 2025-11-25
  link: basic/lifecycle#version-negotiation
  asks: Offered a newer version, the server names one of its own instead of an error. The specification requires that, but its example shows an error.
  why: Clients offer their newest version and do not try again, so each one that is updated loses the server.
- id: client.internal-error
  level: CLIENT
  link: https://www.jsonrpc.org/specification#error_object
  asks: Of the listed prompts, the listed resources and the completions that are tried, not all of a kind get the internal error -32603.
  why: Clients offer them to the user, and none works.
