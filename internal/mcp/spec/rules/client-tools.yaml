# What clients refuse in a tool's definition. docs/clients.md says how a client's effect is chosen.

- id: client.tool-name
  level: CLIENT
  link: https://github.com/openai/codex/issues/8174
  asks: A tool's name has 1 to 64 letters, digits, underscores and hyphens.
  why: The OpenAI API takes nothing else; the Claude API takes the same characters, up to 128. A client that passes the name on fails every message, though VS Code and Gemini CLI replace the characters. Cursor hides a tool with so long a name.
  fix: Use only ASCII letters, digits, _ and -, and leave room for the server's name, which clients put in front.
  clients:
    - {client: claude, effect: request, read: 2026-12-29, source: "https://github.com/github/copilot-cli/issues/1879"}
    - {client: openai, effect: request, read: 2026-12-29, source: "https://github.com/openai/openai-python/blob/7db7fded843ae576ebb3e8b0b24464f384d6c9c6/src/openai/types/shared_params/function_definition.py"}
    - {client: cursor, effect: dropped, read: 2026-12-29, source: "https://github.com/PostHog/posthog/pull/51483"}
- id: client.name-length
  level: CLIENT
  link: https://github.com/PostHog/posthog/pull/51483
  asks: The names of the server and of a tool have at most 59 characters together.
  why: Cursor allows 60 with one between them, and hides a tool that has more. It counts the name that the user has given the server, which the runner takes from --config, or else guesses from the server's own.
  fix: Shorten the tool's name, and give the server a short name in the configuration that you tell users to copy.
  clients:
    - {client: cursor, effect: dropped, read: 2026-12-29, source: "https://github.com/PostHog/posthog/pull/51483"}
- id: client.argument-name
  level: CLIENT
  link: https://github.com/twilio-labs/mcp/issues/56
  asks: A top-level argument's name has 1 to 64 letters, digits, underscores, hyphens and dots.
  why: The Claude API refuses any other name. Claude Code therefore leaves the tool out, and a client that passes the name on fails every message.
  fix: Rename the argument, as in ids for ids[], and translate the name inside the server.
  clients:
    - {client: claude, effect: dropped, read: 2026-12-29, source: "https://code.claude.com/docs/en/mcp#tools-with-invalid-input-schemas"}
- id: client.description-length
  level: CLIENT
  link: https://code.claude.com/docs/en/mcp#tool-search-for-mcp-server-authors
  asks: A tool's description, and the server's instructions, have at most 2,048 characters each.
  why: Claude Code cuts the rest, and the model never sees it. Since version 2.1.296 it keeps 4,096, and 16,384 of a tool that is loaded through tool search.
  fix: Shorten the text, and put what matters most first. What concerns one argument can go in that argument's description.
  clients:
    - {client: claude, effect: altered, read: 2026-12-29, source: "https://code.claude.com/docs/en/mcp#tool-search-for-mcp-server-authors"}
- id: client.invisible-text
  level: CLIENT
  link: https://mcpsafe.io/threats/MCP-048
  asks: The titles and descriptions of a tool and its arguments hold no invisible characters, apart from those that an emoji or a script needs.
  why: The model reads them, and a person who approves the tool does not see them, so they can hide instructions.
  fix: Delete the characters. If you did not put them there, find out where the text came from.

- id: client.schema-usable
  level: CLIENT
  link: https://github.com/modelcontextprotocol/typescript-sdk/issues/1175
  asks: "A tool's schemas can be compiled as they stand: valid, in a known dialect, with every $ref inside them, and of bounded size."
  why: The TypeScript SDK compiles each output schema as it lists tools, and LibreChat each input schema. One that fails loses the whole list. Claude Code and VS Code leave out a tool whose input schema is invalid.
  fix: Correct the place that the message names, so that the schema is valid JSON Schema 2020-12 and refers to nothing outside itself.
  clients:
    - {client: claude, effect: dropped, read: 2026-12-29, source: "https://code.claude.com/docs/en/mcp#tools-with-invalid-input-schemas"}
    - {client: vscode, effect: dropped, read: 2026-12-29, source: "https://github.com/microsoft/vscode/blob/0052d689f910e056718b44fdecc7a5e1ad2c3b66/src/vs/workbench/contrib/mcp/common/mcpServer.ts"}
- id: client.output-dialect
  level: CLIENT
  link: https://github.com/anthropics/claude-code/issues/88882
  asks: An output schema declares JSON Schema 2020-12, or no dialect.
  why: Claude Desktop lists the tool, and then refuses each call before it reaches the server. The TypeScript SDK 1.x declares draft-07 in every output schema that it makes from Zod.
  fix: Leave $schema out of the output schema. On the TypeScript SDK 1.x, move to version 2, which writes 2020-12, or delete $schema from the reply to tools/list.
  clients:
    - {client: claude, effect: calls, read: 2026-12-29, source: "https://github.com/anthropics/claude-code/issues/88882"}
- id: client.properties
  level: CLIENT
  link: https://github.com/github/copilot-cli/issues/2223
  asks: An input schema has properties, even if the tool takes no arguments.
  why: The OpenAI API refuses the whole request. Codex and VS Code add the keyword, but a client that passes the schema on fails every message.
  fix: "Add \"properties\": {} to the input schema."
  clients:
    - {client: openai, effect: request, read: 2026-12-29, source: "https://github.com/github/copilot-cli/issues/2223"}
- id: client.root-combinator
  level: CLIENT
  link: https://github.com/makenotion/notion-mcp-server/issues/340
  asks: An input schema has no oneOf, anyOf or allOf at its top.
  why: The Claude and OpenAI APIs refuse the whole request. Claude Code merges the branches into one object, and VS Code removes them, so the model may send arguments that fit none.
  fix: List every argument in one properties object, say in the description which go together, and check that in the server.
  clients:
    - {client: claude, effect: altered, read: 2026-12-29, source: "https://code.claude.com/docs/en/mcp#tool-input-schemas-with-a-root-level-combinator"}
    - {client: openai, effect: request, read: 2026-12-29, source: "https://github.com/langchain-ai/langchainjs/issues/9804"}
    - {client: vscode, effect: altered, read: 2026-12-29, source: "https://github.com/microsoft/vscode/blob/1e35be9c32be402c495b477faeb12cd7a336b0b8/extensions/copilot/src/extension/tools/common/toolSchemaNormalizer.ts"}
- id: client.root-keyword
  level: CLIENT
  link: https://github.com/langchain-ai/langchainjs/issues/9804
  asks: An input schema has no not, enum or if at its top.
  why: The OpenAI API refuses the whole request over not and enum. VS Code removes not and if, so the model never learns of the condition.
  fix: Remove the keyword, state the condition in the description, and check it in the server.
  clients:
    - {client: openai, effect: request, read: 2026-12-29, source: "https://github.com/langchain-ai/langchainjs/issues/9804"}
    - {client: vscode, effect: altered, read: 2026-12-29, source: "https://github.com/microsoft/vscode/blob/1e35be9c32be402c495b477faeb12cd7a336b0b8/extensions/copilot/src/extension/tools/common/toolSchemaNormalizer.ts"}
- id: client.array-items
  level: CLIENT
  link: https://github.com/microsoft/vscode/issues/284536
  asks: Every array in an input schema says what its items are.
  why: Copilot in VS Code fails the whole request, and so does the OpenAI API.
  fix: "Give the array a schema for its items, such as \"items\": {\"type\": \"string\"}, or \"items\": {} for any value."
  clients:
    - {client: openai, effect: request, read: 2026-12-29, source: "https://github.com/spacelift-io/spacectl/issues/402"}
    - {client: vscode, effect: request, read: 2026-12-29, source: "https://github.com/microsoft/vscode/blob/1e35be9c32be402c495b477faeb12cd7a336b0b8/extensions/copilot/src/extension/tools/common/toolSchemaNormalizer.ts"}
- id: client.tuple
  level: CLIENT
  link: https://github.com/hyperdxio/hyperdx/pull/2925
  asks: An input schema has no list under items, and an output schema no prefixItems with items set to false.
  why: The Claude and Gemini APIs refuse the whole request over such a list, though Claude Code copes, and for some models VS Code lets any of its schemas stand anywhere. Cursor reads an output schema as draft-07, so it takes false to forbid every item and refuses the result.
  fix: Give items one schema, and fix the length with minItems and maxItems, or use an object. In Zod, write z.array(...).length(n) for z.tuple.
  clients:
    - {client: claude, effect: request, read: 2026-12-29, source: "https://github.com/hyperdxio/hyperdx/pull/2925"}
    - {client: gemini, effect: request, read: 2026-12-29, source: "https://github.com/zavora-ai/adk-rust/pull/330"}
    - {client: cursor, effect: calls, read: 2026-12-29, source: "https://github.com/ScriptedAlchemy/agent-bundle/issues/563"}
    - {client: vscode, effect: altered, read: 2026-12-29, source: "https://github.com/microsoft/vscode/blob/1e35be9c32be402c495b477faeb12cd7a336b0b8/extensions/copilot/src/extension/tools/common/toolSchemaNormalizer.ts"}
- id: client.boolean-schema
  level: CLIENT
  link: https://github.com/modelcontextprotocol/inspector/pull/2121
  asks: The schema of a property is an object, not true or false.
  why: Over one at the top of a schema, Claude Code loses every tool of the server. Codex tells the model that the value is a string, and requests to Gemini have failed. Generators write true for Go's any and Rust's serde_json::Value.
  fix: Write the value's real schema, or {} for any value. Leave out a property that is forbidden, and set additionalProperties to false.
  clients:
    - {client: claude, effect: dropped, read: 2026-12-29, source: "https://github.com/modelcontextprotocol/inspector/pull/2121"}
    - {client: openai, effect: altered, read: 2026-12-29, source: "https://github.com/openai/codex/blob/339e981ba71b131eae3e2086a22b143f455a8cb8/codex-rs/tools/src/json_schema.rs"}
    - {client: gemini, effect: request, read: 2026-12-29, source: "https://github.com/github/copilot-cli/issues/4623"}
- id: client.look-around
  level: CLIENT
  link: https://github.com/cline/cline/pull/14019
  asks: A pattern in an input schema has no look-around.
  why: The OpenAI API refuses the whole request. Codex leaves patterns out, but a client that passes them on fails every message. Zod 4 has written look-around for z.email().
  fix: Write the pattern without (?=, (?!, (?<= and (?<!, or leave it out and check the value in the server.
  clients:
    - {client: openai, effect: request, read: 2026-12-29, source: "https://github.com/cline/cline/pull/14019"}
- id: client.property-escape
  level: CLIENT
  link: https://github.com/BerriAI/litellm/pull/40485
  asks: A pattern in an input schema has no Unicode property escape, such as \p{L}.
  why: The OpenAI API cannot compile it, and refuses the whole request. Codex leaves patterns out, but a client that passes them on fails every message.
  fix: Use ranges of characters, or leave the pattern out and check the value in the server.
  clients:
    - {client: openai, effect: request, read: 2026-12-29, source: "https://github.com/BerriAI/litellm/pull/40485"}
- id: client.enum
  level: CLIENT
  link: https://github.com/anomalyco/opencode/issues/12784
  asks: An enum in an input schema has a type beside it, and holds no numbers or booleans.
  why: The Gemini API refuses the whole request from a client that sends the schema as a function's parameters. Gemini CLI now sends it in another field, which takes JSON Schema.
  fix: "Write \"type\": \"string\" and an enum of strings. For numbers, use minimum and maximum, or name the values in the description."
  clients:
    - {client: gemini, effect: request, read: 2026-12-29, source: "https://github.com/anomalyco/opencode/issues/12784"}
- id: client.type-list
  level: CLIENT
  link: https://github.com/nanbingxyz/5ire/issues/218
  asks: A type in an input schema is one name, not a list.
  why: The Gemini API refuses the whole request from a client that sends the schema as a function's parameters. Gemini CLI now sends it in another field, which takes JSON Schema.
  fix: "Name one type, and leave an optional argument out of required. If several are needed, write \"anyOf\": [{\"type\": \"string\"}, {\"type\": \"null\"}]."
  clients:
    - {client: gemini, effect: request, read: 2026-12-29, source: "https://github.com/nanbingxyz/5ire/issues/218"}
- id: client.required
  level: CLIENT
  link: https://github.com/microsoft/vscode/blob/1e35be9c32be402c495b477faeb12cd7a336b0b8/extensions/copilot/src/extension/tools/common/toolSchemaNormalizer.ts
  asks: In an input schema, an object requires only properties that it defines.
  why: VS Code removes the name from required, so the model leaves the argument out. The Gemini API refuses the whole request from a client that sends the schema as a function's parameters.
  fix: Define the property under properties, or take its name out of required.
  clients:
    - {client: gemini, effect: request, read: 2026-12-29, source: "https://github.com/anomalyco/opencode/issues/3140"}
    - {client: vscode, effect: altered, read: 2026-12-29, source: "https://github.com/microsoft/vscode/blob/1e35be9c32be402c495b477faeb12cd7a336b0b8/extensions/copilot/src/extension/tools/common/toolSchemaNormalizer.ts"}
- id: client.ref
  level: CLIENT
  link: https://github.com/google-gemini/gemini-cli/issues/13326
  asks: An input schema has no $ref.
  why: Gemini takes only some uses of $ref, and some of its clients, Gemini CLI among them, have failed requests over the others.
  fix: Put a copy of the definition in the place of each $ref.
  clients:
    - {client: gemini, effect: request, read: 2026-12-29, source: "https://github.com/google-gemini/gemini-cli/issues/13326"}
- id: client.schema-size
  level: CLIENT
  link: https://github.com/openai/codex/blob/339e981ba71b131eae3e2086a22b143f455a8cb8/codex-rs/tools/src/json_schema/compaction.rs
  asks: An input schema has at most 5,000 bytes, in the keywords that Codex passes on.
  why: Codex removes every description from a larger schema. If that is not enough, it removes the definitions, and then the deeper objects.
  fix: Shorten the descriptions of the arguments, or split the tool.
  clients:
    - {client: openai, effect: altered, read: 2026-12-29, source: "https://github.com/openai/codex/blob/339e981ba71b131eae3e2086a22b143f455a8cb8/codex-rs/tools/src/json_schema/compaction.rs"}
