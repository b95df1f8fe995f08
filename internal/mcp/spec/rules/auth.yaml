# Authorization is optional, and a server may have a scheme of its own. So the
# OAuth rules apply only to one that shows OAuth metadata or points to some.
- id: auth.challenge
  level: MUST
  since: 2025-03-26
  over: [http, sse]
  link: https://www.rfc-editor.org/rfc/rfc9110#section-15.5.2
  asks: A 401 has a WWW-Authenticate header, or the server has well-known OAuth metadata.
  why: The client cannot tell what kind of credentials is wanted.
- id: auth.framework
  level: SHOULD
  since: 2025-03-26
  over: [http, sse]
  link: basic/authorization#protocol-requirements
  asks: A server that asks for credentials supports OAuth. It is reported only if the runner was given none that work.
  why: Clients cannot log in by themselves, and those without a setting for headers cannot connect at all.
- id: auth.invalid-token
  level: MUST
  since: 2025-03-26
  over: [http, sse]
  link: basic/authorization#token-handling
  asks: An invalid token gets status 401.
  why: Either anyone gets in, or a client whose token has expired never renews it.
- id: auth.every-request
  level: MUST
  since: 2025-03-26
  until: 2025-11-25
  over: [http, sse]
  link: basic/authorization#token-handling
  asks: Credentials are checked on every request, also within a session.
  why: Whoever learns a session id acts as that user.
- id: auth.challenge-metadata
  level: MUST
  since: 2025-06-18
  until: 2025-06-18
  over: [http, sse]
  link: basic/authorization#authorization-server-location
  asks: The 401 of an OAuth server names its protected-resource metadata.
  why: Clients of this revision look nowhere else.
- id: auth.metadata
  level: MUST
  since: 2025-06-18
  over: [http, sse]
  link: basic/authorization#authorization-server-location
  links: {2026-07-28: basic/authorization/authorization-server-discovery#authorization-server-location}
  asks: An OAuth server serves protected-resource metadata that names the resource and at least one authorization server.
  why: Clients cannot find where to log in.
- id: auth.scope
  level: SHOULD
  since: 2025-11-25
  over: [http, sse]
  link: basic/authorization#protected-resource-metadata-discovery-requirements
  links: {2026-07-28: basic/authorization#scope-selection-strategy}
  asks: The 401 of a server with scopes names those that are needed.
  why: Clients ask the user for every scope that there is.
- id: auth.offline-access
  level: SHOULD
  since: 2026-07-28
  over: [http, sse]
  link: basic/authorization#refresh-tokens
  asks: The scopes that the server asks for do not include offline_access.
  why: Clients ask for a refresh token that the server itself does not need.
- id: auth.missing-token
  level: MUST
  since: 2025-06-18
  over: [http, sse]
  link: basic/authorization#error-handling
  asks: An OAuth server answers a request without a token with status 401.
  why: Only 401 makes a client start to log in.
