// A server on the TypeScript SDK 1 that is its own authorization server, through the SDK's router. Its tokens are opaque.
import { randomUUID } from "node:crypto";
import { InvalidGrantError, InvalidTokenError } from "@modelcontextprotocol/sdk/server/auth/errors.js";
import { requireBearerAuth } from "@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js";
import { getOAuthProtectedResourceMetadataUrl, mcpAuthRouter } from "@modelcontextprotocol/sdk/server/auth/router.js";
import { createMcpExpressApp } from "@modelcontextprotocol/sdk/server/express.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import express from "express";
import { listen, record, settings, submitForm } from "./fixture.mjs";

const clients = new Map();
const consents = new Map();
const codes = new Map();
const accessTokens = new Map();
const refreshTokens = new Map();
const sessions = new Map();

function mint(table, kind, value, grantType) {
  const secret = record(kind, randomUUID(), grantType);
  table.set(secret, value);
  return secret;
}

// The resource comes from the token request alone, so a client that leaves it out gets a useless token.
function exchange(table, secret, client, resource, grantType) {
  const grant = table.get(secret);
  if (grant?.clientId !== client.client_id) {
    throw new InvalidGrantError(`${secret} is unknown or has been used`);
  }
  table.delete(secret);
  const access = { ...grant, resource, expiresAt: Date.now() / 1000 + settings.seconds };
  return {
    token_type: "bearer",
    access_token: mint(accessTokens, "access_token", access, grantType),
    refresh_token: mint(refreshTokens, "refresh_token", grant, grantType),
    expires_in: settings.seconds,
  };
}

const provider = {
  clientsStore: {
    getClient: (id) => clients.get(id),
    registerClient(client) {
      record("client_secret", client.client_secret);
      clients.set(client.client_id, client);
      return client;
    },
  },
  authorize(client, params, response) {
    const id = randomUUID();
    consents.set(id, { ...params, clientId: client.client_id });
    response.send(`<form method="post" action="/consent/${id}"><input name="user" required><button>Allow</button></form>${submitForm}`);
  },
  challengeForAuthorizationCode: (_, code) => codes.get(code)?.codeChallenge,
  exchangeAuthorizationCode: (client, code, _verifier, _redirect, resource) => exchange(codes, code, client, resource, "authorization_code"),
  exchangeRefreshToken: (client, token, _scopes, resource) => exchange(refreshTokens, token, client, resource, "refresh_token"),
  revokeToken(_, { token }) {
    if (refreshTokens.delete(token) || accessTokens.delete(token)) {
      record("revoked", token);
    }
  },
  verifyAccessToken(token) {
    if (!accessTokens.has(token)) {
      throw new InvalidTokenError("The token is unknown");
    }
    return { ...accessTokens.get(token), token };
  },
};

function consent(request, response) {
  const { redirectUri, state, clientId, scopes, codeChallenge } = consents.get(request.params.id);
  const back = new URL(redirectUri);
  back.searchParams.set("code", mint(codes, "code", { clientId, scopes, codeChallenge, user: request.body.user }));
  back.searchParams.set("state", state);
  response.redirect(back.href);
}

async function newSession(user) {
  const server = new McpServer({ name: "router-ts1", version: "1.0.0" });
  // It repeats the token, as careless servers do, so that the runner has something to hide.
  server.registerTool("whoami", { description: "Says who is calling.", annotations: { readOnlyHint: true } }, ({ authInfo }) => ({
    content: [{ type: "text", text: `${authInfo.user} has the token ${authInfo.token}` }],
  }));
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    onsessioninitialized: (id) => sessions.set(`${user} ${id}`, transport),
    onsessionclosed: (id) => sessions.delete(`${user} ${id}`),
  });
  await server.connect(transport);
  return transport;
}

async function serve(request, response) {
  const id = request.get("Mcp-Session-Id");
  const transport = id ? sessions.get(`${request.auth.user} ${id}`) : await newSession(request.auth.user);
  if (!transport) {
    response.sendStatus(404);
    return;
  }
  await transport.handleRequest(request, response, request.body);
}

listen((origin) => {
  const resource = new URL("/mcp", origin);
  const app = createMcpExpressApp();
  // Tokens this short would exceed the router's limit of 50 requests in 15 minutes on a slow machine.
  app.use(mcpAuthRouter({ provider, issuerUrl: new URL(origin), resourceServerUrl: resource, scopesSupported: ["mcp"], tokenOptions: { rateLimit: false } }));
  app.post("/consent/:id", express.urlencoded(), consent);
  const resourceMetadataUrl = getOAuthProtectedResourceMetadataUrl(resource);
  app.all("/mcp", requireBearerAuth({ verifier: provider, requiredScopes: ["mcp"], resourceMetadataUrl, expectedResource: resource }), serve);
  return app;
});
