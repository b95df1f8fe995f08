// Usage: node record_client.cjs CONVERSATION FOLDER COMMAND-AS-JSON
const load = require("node:module").createRequire(process.env.MCPCONFORM_TEST_PEERS + "/");
const { Client } = load("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = load("@modelcontextprotocol/sdk/client/stdio.js");

const [conversation, dir, proxy] = process.argv.slice(2);
const client = new Client({ name: "recorded", version: "1" });
const call = (name, args = {}) => client.callTool({ name, arguments: args });
const data = async (name, args) => (await call(name, args)).structuredContent;

const conversations = {
  async filesystem() {
    await call("list_allowed_directories");
    await call("write_file", { path: `${dir}/new.txt`, content: "it's new\n" });
    await Promise.all(["new.txt", "notes.txt"].map((name) => call("read_text_file", { path: `${dir}/${name}` })));
    await call("get_file_info", { path: `${dir}/new.txt` });
    await call("list_directory", { path: dir });
    await call("directory_tree", { path: dir });
    await call("read_text_file", { path: "/outside/the/root.txt" });
  },
  async memory() {
    const entity = (name) => ({ name, entityType: "animal", observations: ["swims"] });
    await call("create_entities", { entities: [entity("Otter"), entity("Trout")] });
    await call("create_relations", { relations: [{ from: "Otter", to: "Trout", relationType: "eats" }] });
    await call("search_nodes", { query: "Otter" });
    await call("add_observations", { observations: [{ entityName: "Nobody", contents: ["hides"] }] });
    await call("read_graph");
  },
  async search() {
    let page = await data("start_search", { path: dir, pattern: "TODO", searchType: "content", contextLines: 0 });
    const { sessionId } = page;
    for (let offset = 0; offset !== undefined; offset = page.nextOffset) {
      page = await data("get_more_search_results", { sessionId, offset, length: 25 });
    }
    await call("list_searches");
  },
  async process() {
    const { id } = await data("store_memory", { content: "Otters hold hands." });
    await call("update_memory", { id, importance: 9 });
    await call("search_memory", { query: "otter" });
    const { pid } = await data("start_process", { command: `read name; grep -c $name ${dir}/notes.txt`, timeout_ms: 20000 });
    await call("list_sessions");
    await call("interact_with_process", { pid, input: "otter" });
    await call("start_process", { command: "echo hi", timeout_ms: 20000 });
  },
};

(async () => {
  const [command, ...args] = JSON.parse(proxy);
  await client.connect(new StdioClientTransport({ command, args, env: process.env }));
  await client.listTools();
  await client.ping();
  await conversations[conversation]();
  await client.listTools();
  await client.close();
})();
