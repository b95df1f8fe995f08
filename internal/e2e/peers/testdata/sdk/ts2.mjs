// A minimal server on the TypeScript SDK 2. With a port as its argument it serves HTTP.
import { createServer } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { McpServer, createMcpHandler } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

function newServer() {
  const server = new McpServer({ name: "minimal-ts2", version: "1.0.0" });
  server.registerTool(
    "greet",
    { description: "Greets someone.", inputSchema: z.object({ name: z.string() }), annotations: { readOnlyHint: true } },
    ({ name }) => ({ content: [{ type: "text", text: `Hello, ${name}` }] }),
  );
  return server;
}

const port = process.argv[2];
if (port) {
  createServer(toNodeHandler(createMcpHandler(newServer))).listen(Number(port), "127.0.0.1");
} else {
  serveStdio(newServer);
}
