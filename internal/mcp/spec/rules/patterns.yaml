- id: progress.token
  level: MUST
  link: basic/utilities/progress#behavior-requirements
  links: {2026-07-28: basic/patterns/progress#behavior-requirements}
  asks: Progress carries, unchanged, a token that a request gave.
  why: Clients cannot tell which request it is about, and some report an error.
- id: progress.increases
  level: MUST
  link: basic/utilities/progress#progress-flow
  links: {2026-07-28: basic/patterns/progress#progress-flow}
  asks: Each progress value is greater than the one before.
  why: Progress bars stall or run backwards, and clients that extend a timeout on progress give up.
- id: progress.stops
  level: MUST
  link: basic/utilities/progress#implementation-notes
  links: {2026-07-28: basic/patterns/progress#implementation-notes}
  asks: No progress follows the response.
  why: The client has forgotten the token by then, and reports an error.

- id: cancel.own-requests
  level: MUST
  link: basic/utilities/cancellation#behavior-requirements
  links: {2026-07-28: basic/patterns/cancellation#behavior-requirements}
  asks: The server cancels only its own requests, or from 2026-07-28 only subscriptions.
  why: The client ignores it and waits on, or abandons an unrelated request with the same id.

- id: subscriptions.ack-first
  level: MUST
  since: 2026-07-28
  link: basic/patterns/subscriptions#acknowledgment
  asks: A subscription starts with its acknowledgement.
  why: Clients wait for it before they treat the subscription as open.
- id: subscriptions.id
  level: MUST
  since: 2026-07-28
  link: basic/patterns/subscriptions#receiving-notifications
  asks: Each notification of a subscription carries the id of the request that opened it.
  why: Clients cannot tell which subscription it belongs to, and drop it.
- id: subscriptions.filter
  level: MUST
  since: 2026-07-28
  link: basic/patterns/subscriptions#opening-a-stream
  asks: Change notifications go only to subscriptions that asked for that type.
  why: A client gets, or is promised, notifications that it did not ask for.

- id: input.no-requests
  level: MUST
  since: 2026-07-28
  link: basic/patterns
  asks: The server sends no requests; it asks for input in a result.
  why: Clients of this revision never answer, so whatever waits for the answer hangs.
- id: input.declared
  level: MUST
  since: 2026-07-28
  link: basic/patterns/mrtr#server-requirements-basic-workflow
  asks: The server asks only for the kinds of input that the request declared.
  why: The client cannot supply the input, and the user is not told what is missing.
- id: elicitation.mode
  level: MUST
  since: 2025-11-25
  link: client/elicitation#capabilities
  asks: Elicitation uses only a mode that the client declared.
  why: The client refuses it, and the call fails.
- id: sampling.tools
  level: MUST
  since: 2025-11-25
  link: client/sampling#tools-in-sampling
  asks: Sampling offers tools only to a client that declared sampling.tools.
  why: The client is required to refuse it.
- id: sampling.context
  level: SHOULD
  since: 2025-11-25
  link: client/sampling#capabilities
  asks: Sampling asks for context only from a client that declared sampling.context.
  why: The client ignores it, and the model answers without the context that the server counted on.

- id: cancel.race
  level: MUST
  link: basic/utilities/cancellation#timing-considerations
  links: {2026-07-28: basic/patterns/cancellation#timing-considerations}
  asks: The server keeps serving after a cancellation, however early or late it comes.
  why: After a user presses Stop, later requests fail too.
- id: cancel.unknown
  level: SHOULD
  harm: feature
  link: basic/utilities/cancellation#error-handling
  links: {2026-07-28: basic/patterns/cancellation#error-handling}
  asks: A cancellation of an unknown request is ignored.
  why: A late timeout in the client ends the connection.
- id: cancel.stops
  level: MUST
  since: 2026-07-28
  over: [stdio]
  link: basic/transports/stdio#cancellation
  asks: Nothing more is sent for a request once its cancellation has been read.
  why: The client gets messages for a request that it has forgotten, for as long as the process lives.
- id: subscriptions.listen
  level: MUST
  since: 2026-07-28
  link: basic/patterns/subscriptions#acknowledgment
  asks: A server that declares change notifications acknowledges subscriptions/listen.
  why: It is the only way to get them, so clients keep stale lists.
- id: input.missing-capability
  level: MUST
  since: 2026-07-28
  link: basic#general-fields
  asks: A request that needs a capability which it did not itself declare gets -32021.
  why: The client does not learn which capability the request needs.
# The specification lets a server ask again as often as it likes, so this cannot fail a run.
- id: input.retry
  level: SHOULD
  harm: feature
  since: 2026-07-28
  link: basic/patterns/mrtr#basic-workflow
  asks: A request that is retried with the answers and state that were asked for can finish.
  why: The call does not finish, although the client has given what was asked for.
- id: input.state-integrity
  level: MUST
  harm: exposure
  since: 2026-07-28
  link: basic/patterns/mrtr#server-requirements-basic-workflow
  asks: A requestState that decides anything is refused if the client has changed it.
  why: A client can change whatever the state decides.
- id: input.ask-again
  level: SHOULD
  since: 2026-07-28
  link: basic/patterns/mrtr#error-handling
  asks: Missing answers are asked for again, and answers that were not asked for are ignored.
  why: A call fails where one more question would have saved it.
- id: sampling.tool-turns
  level: MUST
  since: 2025-11-25
  link: client/sampling#tool-use-and-result-balance
  asks: In a sampling request, each use of a tool is answered by the next message, which holds only those results.
  why: Model APIs refuse the conversation.
- id: elicitation.url
  level: MUST
  since: 2025-11-25
  link: client/elicitation#url-mode-elicitation-requests
  asks: An elicitation in URL mode has a valid URL.
  why: The client cannot open it, and the call never finishes.
- id: input.unique-keys
  level: MUST
  since: 2026-07-28
  link: basic/patterns/mrtr#server-requirements-basic-workflow
  asks: No two input requests of a result have the same key.
  why: The client sees only one of them.
- id: input.bad-answer
  level: SHOULD
  harm: feature
  since: 2026-07-28
  link: basic/patterns/mrtr#error-handling
  asks: An answer that is malformed is refused, or asked for again.
  why: The tool acts on an answer that the user never gave.
