- id: tools.schema-root
  level: MUST
  link: server/tools#tool
  asks: A tool's inputSchema is an object with "type" set to "object".
  why: Clients that validate reject the whole list, so none of the server's tools appear.
- id: tools.unknown
  level: SHOULD
  link: server/tools#error-handling
  asks: A call to a tool that does not exist gets a JSON-RPC error.
  why: The model takes it for a failure of the tool and retries, and the client does not refresh its list.
- id: tools.schema-valid
  level: MUST
  since: 2025-11-25
  link: basic#schema-validation
  asks: A tool's schemas are valid in the dialect that they declare, or else in JSON Schema 2020-12.
  why: Clients and model APIs refuse the tool, and often the whole conversation with it.
- id: tools.name
  level: SHOULD
  since: 2025-11-25
  link: server/tools#tool-names
  asks: A tool's name has 1 to 128 ASCII letters, digits, underscores, hyphens and dots.
  why: Model APIs refuse other names, so clients drop or rename the tool.
- id: tools.header-annotation
  level: MUST
  since: 2026-07-28
  link: server/tools#x-mcp-header
  asks: An x-mcp-header is a header name, unique in its tool, on a string, integer or boolean that properties alone lead to.
  why: HTTP clients are required to drop the tool.
- id: tools.structured-output
  level: MUST
  since: 2025-06-18
  link: server/tools#output-schema
  asks: A tool with an outputSchema returns structuredContent that fits it, unless it reports an error.
  why: The official SDKs turn the result into an error, although the tool has done its work.
- id: tools.structured-text
  level: SHOULD
  since: 2025-06-18
  link: server/tools#structured-content
  asks: A result with structuredContent has a text block too.
  why: Clients that read only content show the model an empty result.

- id: resources.uri
  level: MUST
  link: server/resources#common-uri-schemes
  asks: A resource's URI has a scheme, and no spaces or control characters.
  why: Clients that parse URIs refuse the whole list, or cannot read the resource.
- id: content.mime-type
  level: MUST
  link: server/prompts#image-content
  asks: An image or audio block has a valid MIME type.
  why: Clients cannot show it, and model APIs refuse the message.
- id: content.embedded
  level: SHOULD
  since: 2025-06-18
  link: server/tools#embedded-resources
  asks: A server that embeds resources declares the resources capability.
  why: Clients cannot read the resource again, or subscribe to it.

- id: logging.declared
  level: MUST
  link: server/utilities/logging#capabilities
  asks: A server that sends log messages declares the logging capability.
  why: Clients have no way to set a level, and some treat the message as a protocol error.
- id: logging.opt-in
  level: MUST
  since: 2026-07-28
  link: server/utilities/logging#per-request-log-level
  asks: Log messages are sent only for a request that names a log level, and before its response.
  why: Clients that did not ask are flooded with messages that they cannot place.
- id: logging.level
  level: SHOULD
  link: server/utilities/logging#setting-log-level
  links: {2026-07-28: server/utilities/logging#per-request-log-level}
  asks: No log message is below the level that the client asked for.
  why: Users cannot quieten the server.
