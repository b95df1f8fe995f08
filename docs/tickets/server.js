// A small ticket server, which keeps its tickets in the file TICKETS_DB and can export one to the tracker at TRACKER_URL.
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { McpServer, acceptedContent, inputRequired } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const file = process.env.TICKETS_DB ?? "tickets.json";
const tickets = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : [];
const save = () => writeFileSync(file, JSON.stringify(tickets));
const reply = (data) => ({ content: [{ type: "text", text: JSON.stringify(data) }], structuredContent: data });

function find(id) {
  const ticket = tickets.find((t) => t.id === id);
  if (!ticket) throw new Error(`there is no ticket ${id}`);
  return ticket;
}

function createTicket({ title, priority, labels }) {
  const ticket = { id: randomUUID(), title, priority, labels, state: "open", createdAt: new Date().toISOString() };
  tickets.push(ticket);
  save();
  return reply(ticket);
}

function listTickets({ state, cursor, limit }) {
  const matching = tickets.filter((t) => !state || t.state === state);
  const from = Number(cursor ?? 0);
  if (!Number.isInteger(from) || from < 0) throw new Error("the cursor is not one of this server's");
  const to = from + limit;
  return reply({ tickets: matching.slice(from, to), nextCursor: to < matching.length ? String(to) : undefined });
}

function closeTicket({ id }) {
  const ticket = find(id);
  ticket.state = "closed";
  save();
  return reply(ticket);
}

function deleteTicket({ id }, context) {
  const ticket = find(id);
  const answers = context.mcpReq.inputResponses;
  if (!answers?.confirm) {
    const question = { message: `Delete "${ticket.title}"?`, requestedSchema: z.object({ sure: z.boolean() }) };
    return inputRequired({ inputRequests: { confirm: inputRequired.elicit(question) } });
  }
  const deleted = acceptedContent(answers, "confirm")?.sure === true;
  if (deleted) tickets.splice(tickets.indexOf(ticket), 1);
  save();
  return reply({ deleted });
}

async function exportTicket({ id }) {
  const { title } = find(id);
  const response = await fetch(`${process.env.TRACKER_URL}/issues`, { method: "POST", body: JSON.stringify({ title }) });
  if (!response.ok) throw new Error(`the tracker answered with ${response.status}`);
  return reply(await response.json());
}

function summarise() {
  const total = tickets.reduce((sum, t) => sum + t.priority, 0);
  return reply({ meanPriority: total / Math.max(tickets.length, 1), labels: [...new Set(tickets.flatMap((t) => t.labels))] });
}

serveStdio(() => {
  const server = new McpServer({ name: "tickets", version: "1.0.0" });
  const add = (name, description, shape, handler) => server.registerTool(name, { description, inputSchema: z.object(shape) }, handler);
  const id = z.string();
  const priority = z.number().int().min(1).max(5).default(3);
  const page = { cursor: z.string().optional(), limit: z.number().int().min(1).max(50).default(10) };
  add("create_ticket", "Opens a ticket.", { title: z.string().min(1), priority, labels: z.array(z.string()).default([]) }, createTicket);
  add("list_tickets", "Lists tickets, oldest first.", { state: z.enum(["open", "closed"]).optional(), ...page }, listTickets);
  add("close_ticket", "Closes a ticket.", { id }, closeTicket);
  add("delete_ticket", "Deletes a ticket, once the user has agreed.", { id }, deleteTicket);
  add("export_ticket", "Copies a ticket to the tracker.", { id }, exportTicket);
  add("summarise", "Gives the mean priority and the labels in use.", {}, summarise);
  return server;
});
