// A minimal server on the TypeScript SDK 1. If its last argument is a port, it serves HTTP.
// Its other arguments are options, which sdk_test.go explains.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { InMemoryEventStore } from "@modelcontextprotocol/sdk/examples/shared/inMemoryEventStore.js";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ErrorCode, ListToolsRequestSchema, McpError } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";

const options = new Set(process.argv.slice(2));
const port = Number(process.argv.at(-1));
const info = { name: "minimal-ts1", version: "1.0.0" };
const about = { description: "Greets someone.", annotations: { readOnlyHint: true } };
const say = (text) => ({ content: [{ type: "text", text }] });

function highLevel() {
  const server = new McpServer(info, { capabilities: options.has("full") ? { logging: {} } : {} });
  server.registerTool("greet", { ...about, inputSchema: { name: z.string() } }, ({ name }) => say(`Hello, ${name}`));
  if (options.has("schemas")) {
    const shape = { n: z.number() };
    const hasZod4 = "meta" in shape.n;
    const outputSchema = options.has("mended") && hasZod4 ? z.object(shape).meta({ $schema: "https://json-schema.org/draft/2020-12/schema" }) : shape;
    const inputSchema = options.has("mended") ? {} : undefined;
    server.registerTool("count", { ...about, inputSchema, outputSchema }, () => ({ ...say('{"n":1}'), structuredContent: { n: 1 } }));
    server.registerTool("pair", { ...about, inputSchema: { pair: z.tuple([z.string(), z.number()]).optional() } }, () => say("Paired"));
  }
  if (options.has("full")) {
    server.registerResource("note", "note://a", { mimeType: "text/plain" }, (uri) => ({ contents: [{ uri: uri.href, text: "A note" }] }));
    server.registerPrompt("ask", { argsSchema: { name: z.string() } }, ({ name }) => ({ messages: [{ role: "user", content: { type: "text", text: name } }] }));
  }
  return server;
}

function lowLevel() {
  const server = new Server(info, { capabilities: { tools: {} } });
  const inputSchema = { type: "object", properties: { name: { type: "string" } }, required: ["name"] };
  server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
    if (params?.cursor !== undefined && !options.has("faulty")) {
      throw new McpError(ErrorCode.InvalidParams, "There is only one page");
    }
    return { tools: [{ name: "greet", ...about, inputSchema }] };
  });
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
    if (params.name !== "greet") {
      const error = new McpError(ErrorCode.InvalidParams, `Tool ${params.name} not found`);
      if (options.has("faulty")) {
        return { ...say(error.message), isError: true };
      }
      throw error;
    }
    const valid = typeof params.arguments?.name === "string";
    return valid ? say(`Hello, ${params.arguments.name}`) : { ...say("Call greet with a name"), isError: true };
  });
  return server;
}

const newServer = options.has("low") ? lowLevel : highLevel;
const sessions = new Map();

async function newTransport() {
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: options.has("sessions") ? randomUUID : undefined,
    onsessioninitialized: (id) => sessions.set(id, transport),
    onsessionclosed: (id) => sessions.delete(id),
    ...(options.has("mended") && { enableDnsRebindingProtection: true, allowedOrigins: [`http://127.0.0.1:${port}`], eventStore: new InMemoryEventStore() }),
  });
  await newServer().connect(transport);
  return transport;
}

if (port) {
  createServer(async (request, response) => {
    const id = request.headers["mcp-session-id"];
    const transport = id && options.has("sessions") ? sessions.get(id) : await newTransport();
    if (transport) {
      await transport.handleRequest(request, response);
    } else {
      response.writeHead(404).end();
    }
  }).listen(port, "127.0.0.1");
} else {
  await newServer().connect(new StdioServerTransport());
}
