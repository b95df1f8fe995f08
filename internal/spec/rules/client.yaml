- id: client.schema-usable
  level: CLIENT
  link: server/tools#tool
  asks: "A tool's schemas can be compiled as they stand: valid, in a known dialect, with every $ref inside them, and of bounded size."
  why: Clients that compile schemas, such as those on the TypeScript SDK and VS Code, drop the tool or fail the list.
- id: client.tool-name
  level: CLIENT
  link: server/tools#tool
  asks: A tool's name has 1 to 64 letters, digits, underscores and hyphens.
  why: Clients that pass the name on to the OpenAI or Claude API fail every message while the server is connected.
- id: client.argument-name
  level: CLIENT
  link: server/tools#tool
  asks: An argument's name has 1 to 64 letters, digits, underscores, hyphens and dots.
  why: Clients of the Claude API, such as Claude Code, fail every message while the server is connected.
- id: client.root-combinator
  level: CLIENT
  link: server/tools#tool
  asks: An input schema has no oneOf, anyOf or allOf at its top.
  why: Clients of the Claude and OpenAI APIs fail every message while the server is connected.
- id: client.array-items
  level: CLIENT
  link: server/tools#tool
  asks: Every array in an input schema says what its items are.
  why: VS Code and clients of the OpenAI API refuse the tool.
- id: client.ref
  level: CLIENT
  link: server/tools#tool
  asks: An input schema has no $ref.
  why: Clients that pass the schema to Gemini as function parameters refuse the tool.

- id: client.exit
  level: CLIENT
  until: 2025-11-25
  over: [stdio]
  link: basic/lifecycle#stdio
  asks: The server exits soon after its stdin closes.
  why: A client that crashes, or whose signal reaches only a launcher such as npx, leaves the process behind.
- id: client.orphans
  level: CLIENT
  over: [stdio]
  link: basic/lifecycle#stdio
  links: {2026-07-28: basic/transports/stdio#shutdown}
  asks: The server's child processes end with it.
  why: The official SDKs' clients signal only the process that they started, so the others pile up.
- id: client.slow
  level: CLIENT
  link: basic/lifecycle#timeouts
  links: {2024-11-05: basic/lifecycle#error-handling, 2026-07-28: basic/patterns/cancellation#timeouts}
  asks: Tool calls, reads and prompts finish within the run's timeout.
  why: Clients give up, those on the TypeScript SDK after 60 s. The result could not be judged; raise --timeout if the work is meant to be slow.
