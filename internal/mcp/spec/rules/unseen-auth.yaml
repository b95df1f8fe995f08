# Requirements on authorization that cannot be seen from outside.
- id: auth.no-passthrough
  level: MUST
  since: 2025-06-18
  over: [http, sse]
  link: basic/authorization#access-token-privilege-restriction
  links: {2026-07-28: basic/authorization/security-considerations#access-token-privilege-restriction}
  asks: The client's token is never passed on to another service.
  why: That service takes the server's calls for the user's own, past its checks and audit trail.
  unseen: The server's calls to other services do not pass the runner.
- id: auth.practices
  level: MUST
  since: 2025-03-26
  over: [http, sse]
  link: basic/authorization#security-considerations
  links: {2026-07-28: basic/authorization/security-considerations}
  asks: OAuth 2.1's security practices are followed, among them safe storage of tokens and protected connections.
  why: Tokens are stolen from logs, disks or the network.
  unseen: Storage and connections behind the endpoint are out of sight.
- id: auth.proxy-consent
  level: MUST
  since: 2025-06-18
  over: [http, sse]
  link: basic/authorization#confused-deputy-problem
  links: {2026-07-28: basic/authorization/security-considerations#confused-deputy-problem}
  asks: A proxy with one client id at a third party asks the user's consent for each client that registers.
  why: A hostile client gets a token on the strength of consent given to another.
  unseen: Consent is given in a browser, by a user who has logged in.
- id: auth.scope-policy
  level: SHOULD
  since: 2025-11-25
  over: [http, sse]
  link: basic/authorization#runtime-insufficient-scope-errors
  asks: The scopes in challenges are chosen in a consistent way that spares the user needless consent.
  why: Users are asked for consent again and again.
  unseen: It is a matter of design, with no measure in the specification.
- id: auth.scope-hierarchy
  level: MUST
  since: 2026-07-28
  over: [http, sse]
  link: basic/authorization#step-up-authorization-flow
  asks: A broad scope counts as the narrower ones that it includes.
  why: A user who has granted enough is refused.
  unseen: Only the server knows which of its scopes include which.
- id: auth.resource-case
  level: SHOULD
  since: 2025-06-18
  over: [http, sse]
  link: basic/authorization#canonical-server-uri
  asks: The server's own URI is recognized even with its scheme or host in capitals.
  why: A valid token is refused for the way in which its audience is spelt.
  unseen: It takes a real token with such an audience.
- id: auth.stdio
  level: SHOULD
  since: 2025-03-26
  over: [stdio]
  link: basic/authorization#protocol-requirements
  asks: A stdio server takes its credentials from the environment, not through this OAuth flow.
  why: Clients have no way to log in over stdio.
  unseen: Where a process gets its credentials does not show in its messages.
- id: auth.issuer
  level: MUST
  since: 2025-03-26
  until: 2025-03-26
  over: [http, sse]
  link: basic/authorization#security-considerations
  asks: A server that issues its own tokens implements OAuth 2.1 with PKCE, and redirects only to validated HTTPS or localhost URIs.
  why: Codes and tokens are intercepted, or sent to an attacker's page.
  unseen: It takes registering a client and logging in through a browser. The metadata is checked by auth.issuer-metadata.
- id: auth.issuer-policy
  level: SHOULD
  since: 2025-03-26
  until: 2025-03-26
  over: [http, sse]
  link: basic/authorization#implementation-requirements
  asks: A server that issues its own tokens offers the grants that its users need, and expires and rotates tokens.
  why: Some users cannot sign in, and a stolen token works for ever.
  unseen: It takes registering a client, which changes the server, and then logging in.
- id: auth.third-party
  level: MUST
  since: 2025-03-26
  until: 2025-03-26
  over: [http, sse]
  link: basic/authorization#third-party-authorization-flow
  asks: A server that delegates login guards the third party's tokens, ties its own to them, and follows their expiry and failures.
  why: Access goes on after the user has revoked it at the third party.
  unseen: The exchange with the third party does not pass the runner.
- id: auth.malformed
  level: MUST
  since: 2025-03-26
  over: [http, sse]
  link: basic/authorization#error-handling
  asks: A malformed authorization request gets status 400.
  why: The client renews a token that was not the trouble.
  unseen: The text does not say where an invalid token ends and a malformed request begins, so 400 and 401 are both defensible.
- id: auth.endpoints
  level: MUST
  since: 2025-03-26
  until: 2025-03-26
  over: [http, sse]
  link: basic/authorization#fallbacks-for-servers-without-metadata-discovery
  asks: The OAuth endpoints are named in metadata or are at the default paths.
  why: Clients cannot log in.
  unseen: A server without either cannot be told from one with a scheme of its own.
