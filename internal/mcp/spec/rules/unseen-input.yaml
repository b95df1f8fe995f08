# Requirements on asking the client for input that cannot be seen from outside.
- id: input.state-untrusted
  level: MUST
  since: 2026-07-28
  link: basic/patterns/mrtr#server-requirements-basic-workflow
  asks: A requestState is handled as hostile input, and one that may be used only once is refused the second time.
  why: A client replays a payment or a one-time approval.
  unseen: Only the author knows which state is for one use. Tampering is checked by input.state-integrity.
- id: input.state-binding
  level: SHOULD
  since: 2026-07-28
  link: basic/patterns/mrtr#server-requirements-basic-workflow
  asks: A requestState soon expires, and is refused from another user.
  why: State that has leaked can be used by anyone, for ever.
  unseen: It takes a second user, and no lifetime is given.
- id: input.abandoned
  level: MUST
  since: 2026-07-28
  link: basic/patterns/mrtr#server-requirements-basic-workflow
  asks: The server does not count on the client to answer or retry.
  why: Each question that a user walks away from leaves a lock or half-done work behind.
  unseen: What the server holds on to is out of sight.
- id: elicitation.sensitive
  level: MUST
  since: 2025-06-18
  link: client/elicitation#user-interaction-model
  asks: A form never asks for secrets such as passwords, keys or payment details.
  why: They pass through the client, and perhaps its logs and the model.
  unseen: It takes a reader to tell what a form asks for.
- id: elicitation.identity
  level: MUST
  since: 2025-11-25
  link: client/elicitation#security-considerations
  asks: Elicitations and their stored state are protected, and bound to a client and a verified user, not to a session id or a claim.
  why: One user's answers or credentials are used for another.
  unseen: It takes two users, and the stored state is out of sight.
- id: elicitation.identity-practices
  level: SHOULD
  since: 2025-11-25
  link: client/elicitation#identifying-the-user
  asks: Users are identified as MCP's security guide describes.
  why: One user can pass for another.
  unseen: How the server identifies users is out of sight.
- id: elicitation.url-content
  level: MUST
  since: 2025-11-25
  link: client/elicitation#safe-url-handling
  asks: An elicitation's URL holds no credentials or personal data, and does not itself grant access.
  why: Whoever sees the URL learns about the user, or acts as them.
  unseen: Its parts mean something only to the server, and the runner does not open it.
- id: elicitation.url-user
  level: MUST
  since: 2025-11-25
  link: client/elicitation#phishing
  asks: The server makes sure that whoever opens the URL is the user who started the elicitation, even if the URL was changed.
  why: An attacker has a victim complete it, and takes over the victim's account.
  unseen: It happens in a browser, between two users.
- id: elicitation.credentials
  level: MUST
  since: 2025-11-25
  link: client/elicitation#url-mode-elicitation-for-oauth-flows
  asks: URL mode is not the server's own login. Third-party credentials never reach the client, and the client's never reach the third party.
  why: Credentials cross a boundary that the user relies on.
  unseen: The flow runs in a browser, and between the server and the third party.
- id: elicitation.required-error
  level: MUST
  since: 2025-11-25
  until: 2025-11-25
  link: client/elicitation#url-elicitation-required-error
  asks: The error -32042 is given when, and only when, a request has to wait for a URL elicitation.
  why: The user is sent to a page for nothing, or never learns that one is needed.
  unseen: Only the server knows what a request waits for. The error's data is checked by message.error-data.
- id: sampling.sensitive
  level: MUST
  link: client/sampling#security-considerations
  asks: Sensitive data in sampling is handled with care.
  why: It reaches a model provider that should not have it.
  unseen: Only the operator knows what is sensitive.
- id: sampling.loop-limit
  level: SHOULD
  since: 2025-11-25
  link: client/sampling#security-considerations
  asks: A loop of sampling and tool use has a limit on its rounds.
  why: A model that keeps calling tools runs up the user's bill.
  unseen: No limit is given, so no number of rounds shows that there is none.
- id: roots.respected
  level: SHOULD
  link: client/roots#security-considerations
  asks: The server keeps its work inside the client's roots, checks paths against them, and caches them sensibly.
  why: It reads or changes files outside the user's project.
  unseen: The server's use of the file system does not show in its messages.
- id: elicitation.completion
  level: MUST
  since: 2025-11-25
  until: 2025-11-25
  link: client/elicitation#completion-notifications-for-url-mode-elicitation
  asks: The notice that a URL elicitation is complete carries its id, and goes only to the client that was asked.
  why: The wrong user is told, or nobody.
  unseen: It takes a person who opens the URL and finishes there.
- id: elicitation.links
  level: SHOULD
  since: 2025-11-25
  link: client/elicitation#safe-url-handling
  asks: Elicitation URLs use HTTPS outside development, and forms hold no links to click.
  why: Users are led to pages that they cannot trust.
  unseen: Whether this is development, and whether a URL in a form is meant to be clicked, is not on the wire.
- id: input.checked-answers
  level: SHOULD
  link: client/sampling#security-considerations
  asks: The server validates what the client answers, copes with roots that change or cannot be read, and passes on tool results that fit their schemas.
  why: A wrong answer is acted on.
  unseen: What a tool does with an answer is not visible in general; input.bad-answer checks the one case that a fixture shows.
