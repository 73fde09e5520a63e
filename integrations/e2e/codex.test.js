import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { Child } from "./child.js";
import { PATH, project, request, scratch } from "./fixtures.js";
import { afterRewind, assertBilled, assertReads, firstTurn, inFork, midTurn, rewound } from "./logs.js";
import { hostSummary, Model } from "./model.js";

/** Codex runs only the script's commands, and its sandbox needs privileges that CI may lack. */
const settings = (url) => `
model_provider = "mock"
approval_policy = "never"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"

[features]
apps = false
daemon_auto_start = false
daemon_updates = false
instant_interrupt = false # It would drop a response that the mock has billed.
plugins = false
remote_plugin = false
shell_snapshot = false

[model_providers.mock]
name = "Mock"
base_url = "${url}/v1"
wire_api = "responses"
`;

/** Starts the real Codex as the server that its own front ends use. */
async function startCodex(t) {
  const model = await Model.start();
  t.after(() => model.stop());
  const home = await mkdtemp(join(scratch, "codex-"));
  await writeFile(join(home, "config.toml"), settings(model.url));
  const env = { PATH, HOME: home, CODEX_HOME: home, ...model.fence };
  const codex = new Child(t, "codex", ["app-server"], { cwd: project, env });

  async function call(method, params) {
    const id = crypto.randomUUID();
    const { result, error } = await codex.send({ id, method, params }, (record) => record.id === id);
    assert.equal(error, undefined);
    return result;
  }
  async function runTurn(method, params, script) {
    model.script = script;
    const start = codex.records.length;
    await call(method, params);
    const { turn } = (await codex.next((record) => record.method === "turn/completed", start)).params;
    assert.equal(turn.status, "completed", JSON.stringify(turn.error));
    return turn;
  }
  await call("initialize", { clientInfo: { name: "e2e", version: "1" }, capabilities: { experimentalApi: true } });
  codex.write({ method: "initialized" });
  return { home, model, codex, call, runTurn };
}

const input = (text) => [{ type: "text", text }];
/** Codex's models reach every tool through one, which runs JavaScript. */
const exec = (tool, args) => ({ call: "exec", args: `text(await tools.${tool}(${JSON.stringify(args)}));` });
const readNight = (n) => [exec("exec_command", { cmd: `cat night${n}.log` }), { text: `Night ${n} is slow too.` }];

test("Codex's logs are read through a message in mid-turn, a rewind, a fork and a compaction", async (t) => {
  const { home, model, codex, call, runTurn } = await startCodex(t);
  t.after(() => rm(join(project, "batch.conf"), { force: true }));
  const say = ({ id }, text, script) => runTurn("turn/start", { threadId: id, input: input(text) }, script);

  const { thread } = await call("thread/start", { cwd: project });
  async function steer() {
    const { turn } = (await codex.next((record) => record.method === "turn/started", 0)).params;
    await call("turn/steer", { threadId: thread.id, expectedTurnId: turn.id, input: input(midTurn) });
  }
  await say(thread, request, [
    exec("exec_command", { cmd: "cat night1.log night2.log" }),
    { ...exec("exec_command", { cmd: "wc -l night1.log" }), meanwhile: steer },
    exec("apply_patch", "*** Begin Patch\n*** Add File: batch.conf\n+size=5000\n*** End Patch"),
    exec("exec_command", { cmd: "sh -c 'echo the export is still slow; exit 3'" }),
    { text: "I raised the size of a batch." },
  ]);
  const regretted = await say(thread, rewound, readNight(3));
  const reverted = (await call("thread/revert", { threadId: thread.id, beforeTurnId: regretted.id })).thread;
  await say(thread, afterRewind, readNight(4));
  const fork = (await call("thread/fork", { threadId: thread.id })).thread;
  await runTurn("thread/compact/start", { threadId: fork.id }, [{ text: hostSummary }]);
  await say(fork, inFork, readNight(5));
  await codex.end();

  assert.equal(new Set([thread.path, reverted.path, fork.path]).size, 3, "Codex starts a file for each");
  const checkpoint = await assertReads(reverted.path, [...firstTurn, afterRewind]);
  assert.match(checkpoint, /batch\.conf/);
  assert.match(checkpoint, /\bexit 3\b/);
  await assertReads(fork.path, [...firstTurn, afterRewind, inFork]);
  await assertBilled(join(home, "sessions"), model.requests);
});
