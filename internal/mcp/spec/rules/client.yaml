- id: client.start-time
  level: CLIENT
  over: [stdio]
  link: https://code.claude.com/docs/en/env-vars
  asks: The server answers its first request within 30 s of its start.
  why: Claude Code and Codex give up on it then, unless the user has raised their timeout.
  fix: Answer first, and load data or connect to other services in the background, or at the first call.
  clients:
    - {client: claude, effect: connection, read: 2026-12-29, source: "https://code.claude.com/docs/en/env-vars"}
    - {client: openai, effect: connection, read: 2026-12-29, source: "https://github.com/openai/codex/blob/02b89ce131792eb4465ccd16316ba7824b8a7220/codex-rs/codex-mcp/src/rmcp_client.rs"}
- id: client.message-size
  level: CLIENT
  harm: outage
  over: [stdio]
  link: https://github.com/modelcontextprotocol/typescript-sdk/pull/2239
  asks: A message on stdout has at most 10 MiB.
  why: A client on the TypeScript SDK 1.30 or later closes the connection, and every tool is gone until the user connects again.
  fix: Return large results in pages, or as a link to a file or a resource.
- id: client.exit
  level: CLIENT
  until: 2025-11-25
  over: [stdio]
  link: https://github.com/modelcontextprotocol/typescript-sdk/issues/2023
  asks: The server exits soon after its stdin closes.
  why: A client that crashes, or whose signal reaches only a launcher such as npx, leaves the process behind.
  fix: Exit when stdin ends, even if timers or connections are still open.
- id: client.orphans
  level: CLIENT
  over: [stdio]
  link: https://github.com/modelcontextprotocol/typescript-sdk/issues/2023
  asks: The server's child processes end with it.
  why: Clients on the TypeScript SDK signal only the process that they started, so the others pile up.
  fix: End the child processes when stdin ends, and on SIGTERM.
- id: client.slow
  level: CLIENT
  link: https://github.com/philschmid/mcp-cli/pull/8
  asks: Tool calls, reads and prompts finish within the run's timeout.
  why: Clients give up, those on the TypeScript SDK after 60 s by default. The result could not be judged; raise --timeout if the work is meant to be slow.
  fix: Return early with a handle to the work, and let a second call fetch its result.
- id: client.set-level
  from: capabilities.served
  level: CLIENT
  until: 2025-11-25
  link: https://github.com/modelcontextprotocol/inspector/issues/696
  asks: A server that declares logging serves logging/setLevel.
  why: The MCP Inspector and other clients set a level as they connect, and report the error or give up.
  fix: Answer logging/setLevel with an empty result, or do not declare logging.
- id: client.templates
  level: CLIENT
  link: https://github.com/cline/cline/issues/2017
  asks: A server that declares resources serves resources/templates/list, if only with an empty list.
  why: Cline and other clients ask for templates as they connect, and show the error to the user.
  fix: Answer resources/templates/list with an empty list of resourceTemplates.
- id: client.mime-type
  from: content.mime-type
  level: CLIENT
  link: https://github.com/anthropics/claude-code/issues/58330
  asks: An image or audio block in a tool's result has a valid MIME type.
  why: Model APIs refuse a type that they do not know, and in Claude Code before version 2.1.144 every later message then failed too.
  fix: Give the whole type, such as image/png.
- id: client.surrogate
  level: CLIENT
  link: https://github.com/microsoft/playwright-mcp/issues/1410
  asks: No string holds half of a surrogate pair, as one that was cut inside an emoji does.
  why: Strict JSON parsers refuse it. If it reaches the Claude API, every later message of the conversation fails.
  fix: Cut text between code points, not between UTF-16 units. In JavaScript, toWellFormed() mends a string.
  clients:
    - {client: claude, effect: request, read: 2026-12-29, source: "https://github.com/anthropics/claude-code/issues/5917"}
