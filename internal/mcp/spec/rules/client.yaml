- id: client.schema-usable
  level: CLIENT
  link: https://github.com/modelcontextprotocol/typescript-sdk/issues/1175
  asks: "A tool's schemas can be compiled as they stand: valid, in a known dialect, with every $ref inside them, and of bounded size."
  why: The TypeScript SDK compiles each output schema as it lists tools, and LibreChat each input schema. One that fails loses the whole list.
- id: client.tool-name
  level: CLIENT
  link: https://github.com/openai/codex/issues/8174
  asks: A tool's name has 1 to 64 letters, digits, underscores and hyphens.
  why: The OpenAI API and Claude Desktop take nothing else; the Claude API takes the same characters, up to 128. A client that passes the name on fails every message, and many add a prefix that counts too.
- id: client.argument-name
  level: CLIENT
  link: https://github.com/twilio-labs/mcp/issues/56
  asks: A top-level argument's name has 1 to 64 letters, digits, underscores, hyphens and dots.
  why: The Claude API refuses the whole request, so a client that passes the name on fails every message while the server is connected.
- id: client.root-combinator
  level: CLIENT
  link: https://github.com/makenotion/notion-mcp-server/issues/340
  asks: An input schema has no oneOf, anyOf or allOf at its top.
  why: The Claude and OpenAI APIs refuse the whole request, so clients drop the tool or fail every message.
- id: client.array-items
  level: CLIENT
  link: https://github.com/microsoft/vscode/issues/284536
  asks: Every array in an input schema says what its items are.
  why: Copilot in VS Code refuses the tool, and the OpenAI API the whole request.
- id: client.ref
  level: CLIENT
  link: https://github.com/google-gemini/gemini-cli/issues/13326
  asks: An input schema has no $ref.
  why: Gemini takes only some uses of $ref, and some of its clients, Gemini CLI among them, have failed requests over the others.

- id: client.exit
  level: CLIENT
  until: 2025-11-25
  over: [stdio]
  link: https://github.com/modelcontextprotocol/typescript-sdk/issues/2023
  asks: The server exits soon after its stdin closes.
  why: A client that crashes, or whose signal reaches only a launcher such as npx, leaves the process behind.
- id: client.orphans
  level: CLIENT
  over: [stdio]
  link: https://github.com/modelcontextprotocol/typescript-sdk/issues/2023
  asks: The server's child processes end with it.
  why: Clients on the TypeScript SDK signal only the process that they started, so the others pile up.
- id: client.slow
  level: CLIENT
  link: https://github.com/philschmid/mcp-cli/pull/8
  asks: Tool calls, reads and prompts finish within the run's timeout.
  why: Clients give up, those on the TypeScript SDK after 60 s by default. The result could not be judged; raise --timeout if the work is meant to be slow.
- id: client.set-level
  from: capabilities.served
  level: CLIENT
  until: 2025-11-25
  link: https://github.com/modelcontextprotocol/inspector/issues/696
  asks: A server that declares logging serves logging/setLevel.
  why: The MCP Inspector and other clients set a level as they connect, and report the error or give up.
- id: client.templates
  level: CLIENT
  link: https://github.com/cline/cline/issues/2017
  asks: A server that declares resources serves resources/templates/list, if only with an empty list.
  why: Cline and other clients ask for templates as they connect, and show the error to the user.
- id: client.mime-type
  from: content.mime-type
  level: CLIENT
  link: https://github.com/anthropics/claude-code/issues/58330
  asks: An image or audio block in a tool's result has a valid MIME type.
  why: Model APIs refuse a type that they do not know, and in Claude Code every later message has then failed too.
- id: client.surrogate
  level: CLIENT
  link: https://github.com/microsoft/playwright-mcp/issues/1410
  asks: No string holds half of a surrogate pair, as one that was cut inside an emoji does.
  why: Strict JSON parsers refuse it. If it reaches the Claude API, every later message of the conversation fails.
