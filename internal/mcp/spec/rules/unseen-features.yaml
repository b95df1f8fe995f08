# Requirements on tools, resources, prompts and their utilities that cannot be seen from outside.
- id: tools.access
  level: MUST
  link: server/tools#security-considerations
  asks: Tools are under access control.
  why: Whoever can connect can do all that the server can.
  unseen: Only the operator knows who should be allowed what.
- id: tools.rate-limit
  level: MUST
  link: server/tools#security-considerations
  asks: The rate of tool calls is limited.
  why: A model in a loop exhausts the server, or a paid service behind it.
  unseen: No rate is given, and finding the limit means flooding the server.
- id: tools.sanitize
  level: MUST
  link: server/tools#security-considerations
  asks: What tools return is sanitized.
  why: Secrets leak, and text from outside steers the model.
  unseen: The specification does not say what is unsafe; it depends on the tool.
- id: tools.header-secrets
  level: SHOULD
  since: 2026-07-28
  link: server/tools#x-mcp-header
  asks: No sensitive argument is marked with x-mcp-header.
  why: Passwords and personal data end up in the logs of proxies.
  unseen: A schema does not say which arguments are sensitive.
- id: resources.access
  level: SHOULD
  link: server/resources#security-considerations
  asks: Sensitive resources are under access control, and permissions are checked before each operation.
  why: One user reads another's data.
  unseen: Only the operator knows who should be allowed what.
- id: resources.traversal
  level: MUST
  since: 2026-07-28
  link: server/resources#security-considerations
  asks: The path of a file URI cannot lead outside what the server means to serve.
  why: A client reads any file on the host.
  unseen: The runner does not know what is meant to be served, and the probe would be an attack.
- id: resources.https
  level: SHOULD
  link: server/resources#common-uri-schemes
  asks: A resource has an https URI only if the client can fetch it without the server.
  why: Clients that fetch it themselves get a login page or an error.
  unseen: The runner contacts no host but the server's.
- id: prompts.injection
  level: MUST
  link: server/prompts#security
  asks: What goes into and comes out of a prompt is validated against injection and unauthorized access.
  why: An argument reads data, or plants instructions, that the user never meant.
  unseen: What is harmful depends on the prompt, and the probe would be an attack.
- id: completion.security
  level: MUST
  link: server/utilities/completion#security
  asks: Completion is limited in rate, and suggests nothing that the caller may not know.
  why: Private names are found out letter by letter.
  unseen: No rate is given, and only the operator knows what is private.
- id: completion.quality
  level: SHOULD
  link: server/utilities/completion#implementation-considerations
  asks: Suggestions come best first, with loose matching where that helps, and requests for them are throttled.
  why: Users do not find the value that they want.
  unseen: Relevance takes a reader's judgement, and no rate is given.
- id: logging.manner
  level: SHOULD
  link: server/utilities/logging#implementation-considerations
  asks: Log messages are limited in rate, carry context and steady logger names, and are vetted and kept from those who should not read them.
  why: Logs flood the client, or are of no use when something fails.
  unseen: No rate is given, and the rest takes a reader's judgement.
- id: caching.access
  level: MUST
  since: 2026-07-28
  link: server/utilities/caching#security-considerations
  asks: The server treats a public result as one that any caller may be given, and controls access itself instead of relying on cacheScope.
  why: A shared cache hands one user's data to another.
  unseen: It takes two users, and knowing what each may see.
- id: prompts.embedded-type
  level: MUST
  link: server/prompts#embedded-resources
  asks: A resource that is embedded in a prompt has the appropriate MIME type.
  why: Clients show it in the wrong way.
  unseen: Which type is appropriate depends on the content, and the normative schema makes the member optional.
- id: completion.refusals
  level: SHOULD
  since: 2025-03-26
  link: server/utilities/completion#error-handling
  asks: Completion fails with -32601 where it is not supported, and with -32602 where a required argument is missing.
  why: Clients keep asking, or blame the server.
  unseen: A server without suggestions looks the same as one without support, and nothing says which context arguments are required.
- id: inputs.validated
  level: MUST
  link: server/tools#security-considerations
  asks: Tool arguments and resource URIs are validated.
  why: Unchecked text reaches a shell, the file system or a database.
  unseen: A server that validates a value and then ignores it looks like one that does not validate. tools.validate-input and resources.validate-uri warn when bad input is served.
- id: logging.private
  level: MUST
  link: server/utilities/logging#security
  asks: Log messages hold no personal data, and no internals that would help an attacker.
  why: Clients show and store them.
  unseen: It takes a reader to tell those from other text. Known credentials are checked by logging.sensitive.
