// Lists and calls every tool with an official client, and prints the protocol version in use.
import assert from "node:assert/strict";

const isCurrent = process.argv[2] === "current";
const { Client } = await import(
  isCurrent ? "@modelcontextprotocol/client" : "@modelcontextprotocol/sdk/client/index.js"
);
const { StdioClientTransport } = await import(
  isCurrent ? "@modelcontextprotocol/client/stdio" : "@modelcontextprotocol/sdk/client/stdio.js"
);

const client = new Client({ name: "test", version: "1" }, isCurrent ? { versionNegotiation: { mode: "auto" } } : {});
const transport = new StdioClientTransport({ command: "teamctl", args: ["mcp"] });
let protocol;
transport.setProtocolVersion = (/** @type {string} */ version) => {
  protocol = version;
};
await client.connect(transport);

const calls = [
  ["new", { title: "a", body: "导出失败", scope: ["src/**"], role: "test" }, "created issue-a@1"],
  ["list", { ready: true }, "issue-a@1"],
  ["brief", { id: "a" }, "导出失败"],
  ["claim", { role: "dev" }, "claimed issue-a@2"],
  ["note", { id: "a", text: "a note" }, "issue-a@3"],
  ["update", { id: "a@3", action: "edit", priority: "high", role: "dev" }, "issue-a@4"],
  ["resolve", { id: "a@4", result: "fixed", evidence: ["tested"], role: "dev" }, "STATUS: PASS"],
  ["resume", { role: "test" }, "To verify"],
  ["verify", { id: "a@5", pass: true, evidence: ["checked"], role: "test" }, "verified issue-a@6"],
  ["show", { id: "a" }, "a note"],
];
const { tools } = await client.listTools();
assert.deepEqual(
  tools.map((/** @type {{name: string}} */ tool) => tool.name).sort(),
  calls.map(([name]) => name).sort(),
);
for (const [name, args, expected] of calls) {
  const result = await client.callTool({ name, arguments: args });
  assert.ok(!result.isError && result.content[0].text.includes(expected), JSON.stringify(result));
}
console.log(client.getNegotiatedProtocolVersion?.() ?? protocol);
await client.close();
