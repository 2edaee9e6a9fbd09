import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";

import { example } from "./workspace.mjs";

/** Runs the installed handler on one event, with this PATH, and gives the bootstrap files after it. */
function bootstrap({ root, env, run }, { action = "bootstrap", path = env.PATH } = {}) {
  const context = { workspaceDir: root, bootstrapFiles: [{ name: "SOUL.md", path: "SOUL.md", missing: false }] };
  const script = `
    const [event, path] = JSON.parse(process.argv[1]);
    process.env.PATH = path;
    await (await import("./hooks/lessons/handler.js")).default(event);
    console.log(JSON.stringify(event.context.bootstrapFiles));`;
  const event = { type: "agent", action, sessionKey: "agent:main", context };
  return JSON.parse(run(process.execPath, "--input-type=module", "-e", script, JSON.stringify([event, path])));
}

function installed(t) {
  const workspace = example(t);
  workspace.lessons("install", "openclaw");
  return workspace;
}

test("a bootstrap gets the packet that the ledger keeps", (t) => {
  const workspace = installed(t);
  workspace.lessons("edit", "L-bh6dpprz", "--to", "packet");
  const [theirs, ours] = bootstrap(workspace);
  assert.equal(theirs.name, "SOUL.md");
  assert.match(ours.content, /Open an export before calling it finished/);
  assert.doesNotMatch(ours.content, /time zone/, "AGENTS.md has that one");
  const [kept] = workspace.lessons("audit", "--run", "agent:main").deliveries;
  assert.deepEqual([kept.text, kept.via], [ours.content, "openclaw"]);
});

test("without the command, the turn goes on and the agent is told", (t) => {
  assert.match(bootstrap(installed(t), { path: "/nowhere" })[1].content, /Lessons were unavailable/);
});

test("another event, or a folder that is no workspace, gets nothing", (t) => {
  const workspace = installed(t);
  assert.equal(bootstrap(workspace, { action: "stop" }).length, 1);
  rmSync(join(workspace.root, ".lessons"), { recursive: true });
  assert.equal(bootstrap(workspace).length, 1);
});
