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
  harm: outage
  since: 2025-03-26
  over: [http, sse]
  link: basic/authorization#protocol-requirements
  asks: A server that asks for credentials supports OAuth. It is reported only if the runner was given none that work.
  why: Clients cannot log in by themselves, and those without a setting for headers cannot connect at all.
- id: auth.invalid-token
  level: MUST
  harm: exposure
  since: 2025-03-26
  over: [http, sse]
  link: basic/authorization#token-handling
  asks: An invalid token gets status 401.
  why: Either anyone gets in, or a client whose token has expired never renews it.
- id: auth.every-request
  level: MUST
  harm: exposure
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
  harm: outage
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
  harm: outage
  since: 2025-06-18
  over: [http, sse]
  link: basic/authorization#error-handling
  asks: An OAuth server answers a request without a token with status 401.
  why: Only 401 makes a client start to log in.
- id: auth.resource
  level: MUST
  harm: outage
  since: 2025-06-18
  over: [http, sse]
  link: https://www.rfc-editor.org/rfc/rfc9728#section-3.3
  asks: The resource in the protected-resource metadata is the server's URL, or a whole beginning of it.
  why: Clients refuse to sign in, since the token would be for another server.
- id: auth.token-validation
  level: MUST
  harm: exposure
  since: 2025-03-26
  over: [http, sse]
  link: basic/authorization#token-handling
  asks: A token's signature, expiry and other claims are validated as OAuth 2.1 lays down, before the request is served.
  why: Anyone can write a token for any user, or use one that has long expired.
- id: auth.audience
  level: MUST
  harm: exposure
  since: 2025-06-18
  over: [http, sse]
  link: basic/authorization#token-audience-binding-and-validation
  links: {2026-07-28: basic/authorization/security-considerations#token-audience-binding-and-validation}
  asks: Only tokens that were issued for this server are accepted.
  why: A token that leaks from any other service of the same issuer works here too.
- id: auth.forbidden
  level: MUST
  since: 2025-03-26
  over: [http, sse]
  link: basic/authorization#error-handling
  asks: A valid token without the needed scope or permission gets status 403.
  why: Clients log in again with the same scopes, and fail again.
- id: auth.scope-challenge
  level: SHOULD
  since: 2025-11-25
  over: [http, sse]
  link: basic/authorization#runtime-insufficient-scope-errors
  asks: The refusal of a weak token says insufficient_scope, and names the metadata and the scopes that the request needs.
  why: Clients cannot ask for more access, or send the user to log in once for each scope.
- id: auth.expiry-leeway
  level: ROBUST
  harm: exposure
  since: 2025-03-26
  over: [http, sse]
  link: basic/authorization#token-handling
  asks: A token that has just expired is refused. Up to five minutes of leeway are legal, so this only warns.
  why: If the expiry is never checked, a stolen token works for ever.
- id: auth.scope-enforced
  level: ROBUST
  harm: exposure
  since: 2025-11-25
  over: [http, sse]
  link: basic/authorization#protected-resource-metadata-discovery-requirements
  links: {2026-07-28: basic/authorization#scope-selection-strategy}
  asks: A token that has none of the scopes which the 401 asks for cannot call tools.
  why: Unless that tool is meant for every user, the scopes that a user grants limit nothing.
- id: auth.query-token
  level: MUST
  harm: exposure
  since: 2025-03-26
  over: [http, sse]
  link: basic/authorization#token-requirements
  asks: An OAuth server ignores a token in the query of its URL, as OAuth 2.1 requires.
  why: URLs are kept in logs and histories, and a token that is found there works.
- id: auth.session-owner
  level: SHOULD
  harm: exposure
  since: 2025-03-26
  until: 2025-11-25
  over: [http, sse]
  link: https://modelcontextprotocol.io/docs/2025-11-25/tutorials/security/security_best_practices#session-hijacking
  asks: A session is bound to the user who opened it.
  why: Any user who learns a session id can act in that session, read its messages or end it.
- id: auth.issuer-metadata
  level: MUST
  harm: outage
  since: 2025-03-26
  over: [http, sse]
  link: https://www.rfc-editor.org/rfc/rfc8414#section-2
  asks: The metadata of the authorization server is a JSON object that names the same issuer, its endpoints and its response types.
  why: Clients cannot tell where to sign in, or must refuse to.
- id: auth.issuer-found
  level: ROBUST
  harm: outage
  since: 2025-06-18
  over: [http, sse]
  link: basic/authorization#overview
  asks: The authorization server has metadata at a well-known address. That is its duty and not the MCP server's, and a test deployment may lack one, so this only warns.
  why: Clients cannot sign in.
- id: auth.https
  level: MUST
  harm: exposure
  since: 2025-03-26
  over: [http, sse]
  link: basic/authorization#communication-security
  links: {2025-03-26: basic/authorization#security-considerations, 2026-07-28: basic/authorization/security-considerations#communication-security}
  asks: The authorization server and its endpoints use HTTPS, unless they are on loopback.
  why: Passwords, codes and tokens can be read on the way, and careful clients refuse to sign in.
- id: auth.pkce
  level: MUST
  harm: outage
  since: 2025-11-25
  over: [http, sse]
  link: basic/authorization#authorization-code-protection
  links: {2026-07-28: basic/authorization/security-considerations#authorization-code-protection}
  asks: The metadata of the authorization server lists S256 among its PKCE methods.
  why: Clients must refuse to sign in without it.
- id: auth.registration
  level: SHOULD
  harm: feature
  since: 2025-03-26
  over: [http, sse]
  link: basic/authorization#dynamic-client-registration
  links: {2025-11-25: basic/authorization#client-registration-approaches, 2026-07-28: basic/authorization/client-registration}
  asks: The authorization server lets new clients in, by client ID metadata documents or dynamic registration.
  why: Each user must get a client id by hand, and some clients have no setting for one.
- id: auth.issuer-named
  level: SHOULD
  since: 2026-07-28
  over: [http, sse]
  link: basic/authorization#authorization-response-validation
  asks: The authorization server names itself, as iss, when it sends the browser back.
  why: A client that uses several issuers can be tricked into sending its code to the wrong one.
