- id: tools.schema-root
  level: MUST
  harm: outage
  link: server/tools#tool
  asks: A tool's inputSchema is an object with "type" set to "object".
  why: Clients that validate reject the whole list, so none of the server's tools appear.
- id: tools.property-schema
  from: message.result
  level: MUST
  harm: outage
  until: 2025-11-25
  link: basic#schema
  asks: At the top of a tool's schemas, the schema of each property is an object, not true or false.
  why: Clients that validate reject the whole list, and Claude Code loses every tool of the server. Generators write true for Go's any and Rust's serde_json::Value.
  fix: Write the value's real schema, or {} for any value.
  clients:
    - {client: claude, effect: dropped, read: 2026-12-29, source: "https://github.com/modelcontextprotocol/inspector/pull/2121"}
    - {client: openai, effect: altered, read: 2026-12-29, source: "https://github.com/openai/codex/blob/339e981ba71b131eae3e2086a22b143f455a8cb8/codex-rs/tools/src/json_schema.rs"}
    - {client: gemini, effect: request, read: 2026-12-29, source: "https://github.com/github/copilot-cli/issues/4623"}
- id: tools.unknown
  level: SHOULD
  link: server/tools#error-handling
  asks: A call to a tool that does not exist gets a JSON-RPC error.
  why: The model takes it for a failure of the tool and retries, and the client does not refresh its list.
- id: tools.schema-valid
  level: MUST
  harm: outage
  since: 2025-11-25
  link: basic#schema-validation
  asks: A tool's schemas are valid in the dialect that they declare, or else in JSON Schema 2020-12.
  why: A client or model API that compiles the schema refuses the tool, and perhaps the whole list.
  fix: Correct the place that the message names.
  clients:
    - {client: claude, effect: dropped, read: 2026-12-29, source: "https://code.claude.com/docs/en/mcp#tools-with-invalid-input-schemas"}
    - {client: vscode, effect: dropped, read: 2026-12-29, source: "https://github.com/microsoft/vscode/blob/0052d689f910e056718b44fdecc7a5e1ad2c3b66/src/vs/workbench/contrib/mcp/common/mcpServer.ts"}
- id: tools.name
  level: SHOULD
  since: 2025-11-25
  link: server/tools#tool-names
  asks: A tool's name has 1 to 128 ASCII letters, digits, underscores, hyphens and dots.
  why: Clients and model APIs may refuse other names, and then drop or rename the tool.
  fix: Use only ASCII letters, digits, _ and -, since model APIs refuse dots too, and keep the name short.
  clients:
    - {client: claude, effect: request, read: 2026-12-29, source: "https://github.com/github/copilot-cli/issues/1879"}
    - {client: openai, effect: request, read: 2026-12-29, source: "https://github.com/openai/openai-python/blob/7db7fded843ae576ebb3e8b0b24464f384d6c9c6/src/openai/types/shared_params/function_definition.py"}
    - {client: cursor, effect: dropped, read: 2026-12-29, source: "https://github.com/PostHog/posthog/pull/51483"}
- id: tools.header-annotation
  level: MUST
  since: 2026-07-28
  link: server/tools#x-mcp-header
  asks: An x-mcp-header is a header name, unique in its tool, on a string, integer or boolean that is reached only through properties.
  why: HTTP clients are required to drop the tool.
- id: tools.structured-output
  level: MUST
  since: 2025-06-18
  link: server/tools#output-schema
  asks: A tool with an outputSchema returns structuredContent that fits it, unless it reports an error.
  why: Clients that validate, such as the official SDKs, turn the result into an error.
- id: tools.structured-text
  level: SHOULD
  harm: feature
  since: 2025-06-18
  link: server/tools#structured-content
  asks: A result with structuredContent has a text block too.
  why: Clients that read only content show the model an empty result.

- id: resources.uri
  level: MUST
  link: server/resources#custom-uri-schemes
  links: {2024-11-05: server/resources#resource, 2025-03-26: server/resources#resource}
  asks: A resource's URI has a scheme, and no spaces or control characters.
  why: Clients that parse URIs refuse the whole list, or cannot read the resource.
- id: resources.template
  level: MUST
  link: server/resources#resource-templates
  asks: A uriTemplate follows RFC 6570.
  why: A client that expands templates by that standard cannot make a URI of it.
- id: content.last-modified
  level: SHOULD
  since: 2025-06-18
  link: server/resources#annotations
  asks: The annotation lastModified is a time in ISO 8601.
  why: Clients cannot sort or show it, and those that validate it reject the whole result.
- id: content.mime-type
  level: MUST
  link: server/prompts#image-content
  asks: An image or audio block in a prompt has a valid MIME type.
  why: Clients cannot show it, and model APIs refuse the message.
- id: content.embedded
  level: SHOULD
  since: 2025-06-18
  link: server/tools#embedded-resources
  asks: A server that embeds resources declares the resources capability.
  why: Clients cannot read the resource again, or subscribe to it.

- id: logging.declared
  level: MUST
  harm: edge
  link: server/utilities/logging#capabilities
  asks: A server that sends log messages declares the logging capability.
  why: Clients that go by capabilities do not expect the message, and never set a level.
- id: logging.opt-in
  level: MUST
  since: 2026-07-28
  link: server/utilities/logging#per-request-log-level
  asks: Log messages are sent only for a request that names a log level, and before its response.
  why: A client that did not ask for logs gets messages that it cannot place.
- id: logging.sensitive
  level: MUST
  harm: exposure
  link: server/utilities/logging#security
  asks: Log messages hold no secrets. The runner looks for the credentials that it was given for the server.
  why: Clients show and store log messages, so whoever reads them learns the secret.
- id: logging.level
  level: SHOULD
  link: server/utilities/logging#setting-log-level
  links: {2026-07-28: server/utilities/logging#per-request-log-level}
  asks: No log message is below the level that the client asked for.
  why: Users cannot quieten the server.

- id: tools.unique
  level: SHOULD
  harm: outage
  link: server/tools#tool
  links: {2025-11-25: server/tools#tool-names, 2026-07-28: server/tools#tool-names}
  asks: No two tools have the same name.
  why: Model APIs refuse the list, or one of the tools can never be called.
- id: tools.order
  level: SHOULD
  since: 2026-07-28
  link: server/tools#capabilities
  asks: The same tools are listed in the same order.
  why: Each reordering misses the model's prompt cache, which costs time and money.
# The specification says that inputs MUST be validated, not that bad ones must be
# refused: from outside, a server that validates and then ignores one looks the same.
- id: tools.validate-input
  level: ROBUST
  harm: feature
  link: server/tools#security-considerations
  asks: A call whose arguments break the tool's inputSchema is refused.
  why: The tool acts on a model's mistake, and the model is not told to correct it.
- id: tools.error-result
  level: SHOULD
  harm: feature
  link: schema#calltoolresult
  links: {2024-11-05: server/tools#error-handling, 2025-03-26: server/tools#error-handling}
  asks: A failure inside a tool is a result with isError, not a JSON-RPC error.
  why: The model never reads the message, so it cannot try another way.
- id: resources.not-found
  level: MUST
  harm: edge
  since: 2026-07-28
  link: server/resources#error-handling
  asks: Reading a resource that does not exist gets -32602, never empty contents.
  why: Clients go by that code to tell a missing resource from an empty one or from a failure.
- id: resources.not-found-legacy
  level: SHOULD
  until: 2025-11-25
  link: server/resources#error-handling
  asks: Reading a resource that does not exist gets -32002.
  why: Clients cannot tell a missing resource from an empty one or from a failure.
- id: prompts.errors
  level: SHOULD
  link: server/prompts#error-handling
  asks: An unknown prompt, or a missing required argument, gets -32602.
  why: The user gets a prompt with holes in it, or an error that blames the server.
- id: completion.errors
  level: SHOULD
  since: 2025-03-26
  link: server/utilities/completion#error-handling
  asks: Completing for an unknown prompt gets -32602.
  why: A stale or mistyped name looks like a prompt without suggestions.
- id: completion.declared
  level: MUST
  since: 2025-03-26
  link: server/utilities/completion#capabilities
  asks: A server that offers completions declares that capability.
  why: Clients never ask for them.
- id: logging.invalid-level
  level: SHOULD
  harm: formality
  link: server/utilities/logging#error-handling
  asks: A log level that does not exist gets -32602.
  why: The client believes that it has set a level, or that the server has failed.
# As for tools.validate-input, the MUST is to validate, and serving is only a sign that it was not done.
- id: resources.validate-uri
  level: ROBUST
  link: server/resources#security-considerations
  asks: Text that is no URI is refused, not read.
  why: Unchecked text reaches the file system or a database.
- id: tools.case
  level: SHOULD
  since: 2025-11-25
  link: server/tools#tool-names
  asks: Tool names are case-sensitive.
  why: A client's list of allowed or blocked tools is bypassed by a name in other letters.
