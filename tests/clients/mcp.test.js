// `refscope mcp`, asked by the official SDK: version 1 for the revisions with `initialize`, and
// version 2 for those without.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";

import { Client as StatelessClient } from "@modelcontextprotocol/client";
import { StdioClientTransport as StatelessTransport } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

import { Project, REFSCOPE } from "../browser/support.js";

const SOURCE = `int add(int a, int b)
{
    return a + b;
}
int one(void) { return add(0, 1); }
int two(void) { return add(1, 1); }
const struct { int id, cost; } ops[] = {{1, 10}, {2, 20}};
`;

const ABOUT = { name: "test", version: "0" };
const greeting = (server) => [new Client(ABOUT), new StdioClientTransport(server)];
const stateless = (server, mode = { pin: "2026-07-28" }) => [
  new StatelessClient(ABOUT, { versionNegotiation: { mode } }),
  new StatelessTransport(server),
];

async function connect(t, open = greeting, project = new Project({ "a.c": SOURCE })) {
  const [client, transport] = open({ command: REFSCOPE, args: ["mcp"], cwd: project.root });
  await client.connect(transport);
  t.after(() => client.close());
  const call = async (name, values) => {
    const { content, isError } = await client.callTool({ name, arguments: values });
    return (isError ? "error: " : "") + content[0].text;
  };
  return { project, client, call };
}

for (const open of [greeting, stateless]) {
  test(`every tool answers a ${open.name} client`, async (t) => {
    const { client, call } = await connect(t, open);
    assert.match(client.getInstructions(), /start with `search`/);
    assert.equal(client.getServerVersion().name, "refscope");
    const { tools } = await client.listTools();
    assert.equal(tools.length, 27);
    for (const { name, inputSchema } of tools.filter(({ name }) => !["impact", "blame", "log"].includes(name))) {
      const value = { expand: "a.c:1", includes: "a.c", includers: "a.c", diff: "current" }[name] ?? "ops";
      const values = Object.fromEntries(inputSchema.required.map((key) => [key, value]));
      assert.doesNotMatch(await call(name, values), /^error/, name);
    }
    assert.match(await call("impact", {}), /^error: .*not in a git checkout/);
    assert.match(await call("table", { target: "ops", where: ["cost=20"] }), /\n1,,2,20,a\.c,7/);
    assert.equal(await call("source", { target: "add" }), `a.c:1\n${SOURCE.split("int one")[0]}`);
  });

  test(`without an index, a ${open.name} client is told how to make one`, async (t) => {
    const project = new Project({ "a.c": SOURCE });
    fs.rmSync(`${project.root}/.refscope`, { recursive: true });
    const { call } = await connect(t, open, project);
    const reply = await call("def", { target: "add" });
    assert.match(reply, /^error: no index/);
    project.run(...reply.match(/`refscope (index PATH.*?)`/)[1].replace("PATH", ".").split(" "));
    assert.match(await call("def", { target: "add" }), / 1: int add/);
  });
}

test("a client that knows all revisions chooses the newest", async (t) => {
  const { client } = await connect(t, (server) => stateless(server, "auto"));
  assert.equal(client.getNegotiatedProtocolVersion(), "2026-07-28");
});

test("replies are paged, and tell of mistakes and of a stale index", async (t) => {
  const { project, client, call } = await connect(t);
  const first = await call("refs", { target: "add", limit: 1 });
  assert.match(first, /\na\.c\n 5: int one.* \[in one\]\n1 of 2; for more, give offset 1\.\n$/);
  assert.match(await call("refs", { target: "add", offset: 1 }), / 6: int two.*\n$/);
  assert.match(await call("def", { target: "adds" }), /Did you mean add\?/);
  assert.match(await call("table", { target: "opss" }), /Did you mean ops\?/);
  assert.match(await call("def", { name: "add" }), /^error: def takes no argument 'name'/);
  await assert.rejects(client.callTool({ name: "erase" }), { code: -32602 });
  project.write({ "a.c": `\n${SOURCE}` });
  assert.match(await call("def", { target: "add" }), /The index is older than a\.c/);
  project.run("index", "--root", ".");
  assert.match(await call("def", { target: "add" }), / 2: int add.*\n$/);
});

test("an argument of the wrong type is the tool's error, and a line is cut between characters", async (t) => {
  const { project, client, call } = await connect(t);
  for (const target of [["add", "one"], { name: "add" }, "add\0ed"])
    assert.match(await call("def", { target }), /^error: target must be of the type string/);
  assert.match(await call("table", { target: "ops", where: [null, "id=1"] }), /^error: where must/);
  assert.match(await call("def", { target: "::".repeat(1 << 19) }), /^error: .*the most is 8192/);
  assert.match(await call("unused", { doubtful: "no" }), /^error: doubtful must be of the type bool/);
  assert.match(await call("unused", { doubtful: "false" }), /int one/);
  assert.match(await call("refs", { target: "add", limit: "1", role: null }), /1 of 2/);
  await assert.rejects(client.listTools({ cursor: "2" }), { code: -32602 });
  project.write({ "a.c": `/*${"€".repeat(99)}*/ int wide; /*${"€".repeat(99)}*/\n` });
  project.run("index", "--root", ".");
  assert.match(await call("def", { target: "wide" }), / 1: …€+\*\/ int wide; \/\*€+…\n/);
});

test("a file's name cannot add a line to a reply", async (t) => {
  const { project, call } = await connect(t);
  const name = "b\nforged.c";
  project.write({ [name]: "int forged;\n" });
  const entry = { directory: project.root, file: name, arguments: ["cc", "-c", name] };
  project.write({ "compile_commands.json": JSON.stringify([entry]) });
  project.run("index", "--root", ".");
  project.write({ [name]: "int changed;\n" });
  const asked = { def: { target: "forged" }, source: { target: "forged" }, search: { query: "forged" } };
  for (const [tool, values] of Object.entries(asked)) {
    const reply = await call(tool, values);
    assert.match(reply, /^b\\x0aforged\.c[^]*older than b\\x0aforged\.c/m);
    assert.doesNotMatch(reply, /^forged\.c/m);
  }
});

const request = (method, params) => JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });

function exchange(...lines) {
  const options = { cwd: new Project({ "a.c": SOURCE }).root, input: lines.join("\n") };
  const replies = execFileSync(REFSCOPE, ["mcp"], options).toString().trim();
  return replies.split("\n").map((line) => JSON.parse(line));
}

test("a malformed request gets a protocol error, and the server goes on", () => {
  assert.deepEqual(
    exchange("{", "[]", request("no"), request("tools/call", 3), request("ping"))
      .map(({ id, error }) => [id, error?.code]),
    [[undefined, -32700], [undefined, -32600], [1, -32601], [1, -32602], [1, undefined]],
  );
});

test("a greeting is answered with a revision that the client can know", () => {
  const offers = {
    "2024-11-05": "2024-11-05",
    "2025-03-26": "2024-11-05",
    "2025-06-18": "2025-06-18",
    "2026-07-28": "2025-11-25",
  };
  const greetings = Object.keys(offers).map((it) => request("initialize", { protocolVersion: it }));
  assert.deepEqual(exchange(...greetings).map(({ result }) => result.protocolVersion), Object.values(offers));
});

test("a request without a greeting is judged by its own _meta", () => {
  const KEY = "io.modelcontextprotocol/";
  const meta = (version, capabilities) => ({
    _meta: { [`${KEY}protocolVersion`]: version, [`${KEY}clientCapabilities`]: capabilities },
  });
  const [listed, granted, ended, unknown, ...refused] = exchange(
    request("tools/list", meta("2026-07-28", {})),
    request("subscriptions/listen", { notifications: { toolsListChanged: true }, ...meta("2026-07-28", {}) }),
    request("tools/list", meta("2099-01-01", {})),
    request("tools/list", meta("2026-07-28")),
    request("tools/list", meta(undefined, {})),
    request("server/discover"),
    request("ping", meta("2026-07-28", {})),
  );
  const { resultType, ttlMs, cacheScope, _meta } = listed.result;
  assert.deepEqual([resultType, ttlMs > 0, cacheScope], ["complete", true, "public"]);
  assert.equal(_meta[`${KEY}serverInfo`].name, "refscope");
  assert.deepEqual(granted.params, { _meta: { [`${KEY}subscriptionId`]: 1 }, notifications: {} });
  assert.equal(ended.result._meta[`${KEY}subscriptionId`], 1);
  const { code, data } = unknown.error;
  assert.deepEqual([code, data.requested, data.supported[0]], [-32022, "2099-01-01", "2026-07-28"]);
  assert.deepEqual(refused.map(({ error }) => error.code), [-32602, -32602, -32602, -32601]);
});
