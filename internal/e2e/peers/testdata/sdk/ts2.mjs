// A minimal server on the TypeScript SDK 2. If its last argument is a port, it serves HTTP.
// Its other arguments are options, which sdk_test.go explains.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { NodeStreamableHTTPServerTransport, localhostOriginValidation, toNodeHandler } from "@modelcontextprotocol/node";
import { McpServer, ProtocolError, ProtocolErrorCode, Server, createMcpHandler } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const options = new Set(process.argv.slice(2));
const port = Number(process.argv.at(-1));
const info = { name: "minimal-ts2", version: "1.0.0" };
const about = { description: "Greets someone.", annotations: { readOnlyHint: true } };
const say = (text) => ({ content: [{ type: "text", text }] });

function highLevel() {
  const server = new McpServer(info, { capabilities: options.has("full") ? { logging: {} } : {} });
  server.registerTool("greet", { ...about, inputSchema: z.object({ name: z.string() }) }, ({ name }) => say(`Hello, ${name}`));
  if (options.has("schemas")) {
    server.registerTool("count", { ...about, outputSchema: z.object({ n: z.number() }) }, () => ({ ...say('{"n":1}'), structuredContent: { n: 1 } }));
  }
  if (options.has("full")) {
    server.registerResource("note", "note://a", { mimeType: "text/plain" }, (uri) => ({ contents: [{ uri: uri.href, text: "A note" }] }));
    server.registerPrompt("ask", { argsSchema: z.object({ name: z.string() }) }, ({ name }) => ({ messages: [{ role: "user", content: { type: "text", text: name } }] }));
  }
  return server;
}

function lowLevel() {
  const server = new Server(info, { capabilities: { tools: {} } });
  const inputSchema = { type: "object", properties: { name: { type: "string" } }, required: ["name"] };
  server.setRequestHandler("tools/list", ({ params }) => {
    if (params?.cursor !== undefined && !options.has("faulty")) {
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, "There is only one page");
    }
    return { tools: [{ name: "greet", ...about, inputSchema }] };
  });
  server.setRequestHandler("tools/call", ({ params }) => {
    if (params.name !== "greet" && !options.has("faulty")) {
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, "There is no such tool");
    }
    const valid = params.name === "greet" && typeof params.arguments?.name === "string";
    return valid ? say(`Hello, ${params.arguments.name}`) : { ...say("Call greet with a name"), isError: true };
  });
  return server;
}

const newServer = options.has("low") ? lowLevel : highLevel;
const sessions = new Map();

async function newTransport() {
  const transport = new NodeStreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    onsessioninitialized: (id) => sessions.set(id, transport),
    onsessionclosed: (id) => sessions.delete(id),
    eventStore: options.has("mended") ? { storeEvent: async () => randomUUID() } : undefined,
  });
  await newServer().connect(transport);
  return transport;
}

async function serveInSession(request, response) {
  const id = request.headers["mcp-session-id"];
  const transport = id ? sessions.get(id) : await newTransport();
  if (transport) {
    await transport.handleRequest(request, response);
  } else {
    response.writeHead(404).end();
  }
}

if (port) {
  const serve = options.has("sessions") ? serveInSession : toNodeHandler(createMcpHandler(newServer));
  const admits = options.has("mended") ? localhostOriginValidation() : () => true;
  createServer((request, response) => admits(request, response) && serve(request, response)).listen(port, "127.0.0.1");
} else {
  serveStdio(newServer);
}
