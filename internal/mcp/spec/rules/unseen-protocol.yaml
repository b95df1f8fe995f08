# Requirements on the base protocol and its utilities that cannot be seen from outside.
- id: jsonrpc.internal-error
  level: SHOULD
  link: server/resources#error-handling
  asks: A failure inside the server, while it serves resources, prompts, completion or logging, gets -32603.
  why: Clients blame the request, and the user mends the wrong thing.
  unseen: No safe request makes a sound server fail, and only the server knows whether a failure was its own.
- id: errors.meaning
  level: MUST
  since: 2026-07-28
  link: basic#error-codes
  asks: A code that MCP defines is used only in its defined meaning, and no new one is taken from -32000 to -32019.
  why: Clients try a remedy that does not fit the failure.
  unseen: Only the server knows why it failed, and how old a code is. The numbers are checked by errors.reserved and errors.legacy-range.
- id: meta.reserved
  level: MUST
  since: 2025-06-18
  link: basic#general-fields
  asks: The server assumes nothing about the values under _meta keys that are reserved for MCP.
  why: It breaks when a later revision gives such a key a meaning.
  unseen: An assumption shows only when that later revision comes.
- id: meta.client-info
  level: SHOULD
  since: 2026-07-28
  link: basic#general-fields
  asks: No security decision rests on the name that a client gives itself.
  why: Any client gains access by claiming that name.
  unseen: The runner cannot know which names the server trusts.
- id: meta.stateless
  level: MUST
  since: 2026-07-28
  link: basic#statelessness
  asks: State that outlives a request is found by an identifier in the next one, never by the connection.
  why: Conversations that share a process see each other's state, and a load balancer loses it.
  unseen: Only the author knows which tools keep state. Versions, capabilities and log levels have checked rules of their own.
- id: meta.conversations
  level: SHOULD
  since: 2026-07-28
  link: basic#statelessness
  asks: The server expects requests of unrelated conversations to be mixed on one connection.
  why: One conversation changes the results of another.
  unseen: Requests do not name a conversation, and only the author knows which tools affect each other.
- id: schema.dialects
  level: MUST
  since: 2025-11-25
  link: basic#implementation-requirements
  asks: The server's validator supports JSON Schema 2020-12, and gives an error for a dialect that it does not know.
  why: Arguments are validated under the wrong rules, or not at all.
  unseen: Clients send the server no schemas. Its own are checked by tools.schema-valid and tools.validate-input.
- id: schema.documented
  level: SHOULD
  since: 2025-11-25
  link: basic#schema-dialect
  asks: The server's documentation says which schema dialects it supports.
  why: Authors find out by trial.
  unseen: Documentation is not part of the protocol.
- id: schema.no-fetch
  level: MUST
  since: 2026-07-28
  link: basic#ref-resolution
  asks: A $ref to a network address is not fetched, unless the operator has switched that on.
  why: A schema makes the server call hosts inside its network.
  unseen: Clients send the server no schemas, and its outgoing traffic does not pass the runner.
- id: schema.limits
  level: SHOULD
  since: 2026-07-28
  link: basic#ref-resolution
  asks: Validation is bounded in depth or time, fails on a $ref that it cannot resolve, and fetches only from allowed hosts, within limits.
  why: One schema stalls the server, or lets any value through.
  unseen: Clients send the server no schemas, so its validator cannot be given such a one.
- id: discover.extension-fallback
  level: MUST
  since: 2026-07-28
  link: basic/versioning#extension-negotiation
  asks: Towards a client without an extension, the server keeps to the core protocol or refuses the request.
  why: The client gets messages that it cannot understand.
  unseen: What counts as using an extension is defined outside the specification. A result of an undeclared type is caught by result.type.
- id: discover.extension-docs
  level: SHOULD
  since: 2026-07-28
  link: basic/versioning#extension-negotiation
  asks: An extension's documentation says what happens when the other side lacks it.
  why: Client authors cannot tell what to expect.
  unseen: Documentation is not part of the protocol.
- id: lifecycle.timeouts
  level: SHOULD
  until: 2025-11-25
  link: basic/lifecycle#timeouts
  links: {2024-11-05: basic/lifecycle#error-handling}
  asks: The server puts a time limit on its own requests, cancels those that pass it, and copes with a handshake that fails.
  why: A client that never answers ties up the server for good.
  unseen: No limit is given, so no wait is long enough to show that there is none.
- id: lifecycle.keepalive
  level: SHOULD
  until: 2025-11-25
  link: basic/utilities/ping#implementation-considerations
  asks: The server pings now and then, at a modest rate that can be set, and logs a missed ping and treats it as a lost connection.
  why: Dead connections pile up, or live ones are swamped.
  unseen: No interval is given, and settings and logs are out of sight.
- id: cancel.work
  level: SHOULD
  link: basic/utilities/cancellation#behavior-requirements
  links: {2026-07-28: basic/patterns/cancellation#behavior-requirements}
  asks: A cancelled request is stopped, its resources are freed, and it gets no response.
  why: Work that the user has stopped goes on, with its cost and effects.
  unseen: The work is out of sight, and a server may ignore a cancellation that is late or that it cannot honour.
- id: cancel.logged
  level: SHOULD
  link: basic/utilities/cancellation#implementation-notes
  links: {2026-07-28: basic/patterns/cancellation#implementation-notes}
  asks: The reason for a cancellation is logged.
  why: Operators cannot tell why calls were given up.
  unseen: The server may log anywhere.
- id: progress.manner
  level: SHOULD
  link: basic/utilities/progress#implementation-notes
  links: {2026-07-28: basic/patterns/progress#implementation-notes}
  asks: The server keeps track of live tokens, and limits how often it reports progress.
  why: A flood of notifications delays the results behind it.
  unseen: No rate is given. A token that is no longer live is caught by progress.stops.
- id: progress.message
  level: SHOULD
  since: 2025-03-26
  link: basic/utilities/progress#progress-flow
  links: {2026-07-28: basic/patterns/progress#progress-flow}
  asks: A progress message tells a person something of use.
  why: Users watch a status line that means nothing to them.
  unseen: It takes a reader's judgement.
- id: security.design
  level: SHOULD
  link: "#implementation-guidelines"
  asks: The server is designed with consent, access control and privacy in mind, and its security implications are documented.
  why: Users grant more than they know.
  unseen: It is a matter of design and documentation.
- id: errors.concise
  level: SHOULD
  link: basic#schema
  links: {2024-11-05: basic/messages#responses}
  asks: An error message is one short sentence.
  why: Clients cut it off, or fill the screen with it.
  unseen: It is a matter of wording.
- id: meta.reverse-dns
  level: SHOULD
  since: 2025-11-25
  link: basic#_meta
  asks: A prefix in _meta is a domain name in reverse.
  why: Keys of different vendors collide.
  unseen: Most labels are valid at either end of a domain name.
- id: features.deprecated
  level: SHOULD
  since: 2026-07-28
  link: deprecated
  asks: A new server does not take up deprecated features, and an existing one moves away from them.
  why: They will be removed.
  unseen: The age and the plans of a server are not on the wire.
- id: subscriptions.closure
  level: MUST
  since: 2026-07-28
  link: basic/patterns/cancellation
  asks: A server that ends a subscription of its own accord says so.
  why: The client takes it for a lost connection, or does not notice.
  unseen: A client cannot make a server do that; closing stdin ends the subscription from the other side.
