import assert from "node:assert/strict";
import test from "node:test";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

import { example } from "./workspace.mjs";

for (const [revision, options] of [
  ["2025-11-25", {}],
  ["2026-07-28", { versionNegotiation: { mode: "auto" } }],
]) {
  test(`the official client uses every tool in revision ${revision}`, async (t) => {
    const { root, env, lessons } = example(t);
    const client = new Client({ name: "test", version: "0" }, options);
    await client.connect(new StdioClientTransport({ command: "lessons", args: ["mcp"], cwd: root, env }));
    try {
      assert.equal(client.getNegotiatedProtocolVersion(), revision);
      const unused = new Set((await client.listTools()).tools.map((tool) => tool.name));
      const call = async (name, input = {}) => {
        unused.delete(name);
        const result = await client.callTool({ name, arguments: input });
        assert.ok(!result.isError, JSON.stringify(result));
        return result.structuredContent;
      };

      const { id } = await call("note", { text: "Weigh parcels before buying a label", tag: "rule" });
      assert.equal((await call("find", { text: "weigh the parcel" })).matches[0].id, id);
      await call("link", { a: id, b: "L-bh6dpprz", different: true });
      assert.equal((await call("scan")).candidates[0].status, "ready");
      assert.equal((await call("propose")).proposals.length, 3);
      const { sheet } = await call("reflect");
      assert.match(sheet.text, /Weigh parcels/);
      assert.deepEqual((await call("reflect_answer", { sheet: sheet.id, answer: '{"nothing": true}' })).refused, []);
      await call("dead_end", { text: "The old endpoint is gone" });
      const packet = await call("inject", { task: "Export the orders" });
      assert.equal(packet.rows[0], "L-bh6dpprz");
      assert.equal(lessons("audit", "--run", packet.run).deliveries[0].text, packet.text);
      assert.equal((await call("vote", { id: "bh6d", vote: "up" })).votes.up, 2);
      await call("outcome", { guardrail: "totals-match", result: "pass" });
      await call("close", { issue: 99, lesson: "L-bh6dpprz" });
      assert.equal((await call("maintain")).filed, 5);
      assert.deepEqual(await call("list"), lessons("list"));
      assert.equal((await call("show", { id })).status, "waiting");
      assert.deepEqual([...unused], []);

      await assert.rejects(client.callTool({ name: "approve", arguments: { id: "L-61cn9yb6" } }));
    } finally {
      await client.close();
    }
  });
}
