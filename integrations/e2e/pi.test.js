import assert from "node:assert/strict";
import { mkdtemp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { Child } from "./child.js";
import { binary, detail, integrations, PATH, project, readNights, request, rule, run, scratch } from "./fixtures.js";
import { hostSummary, Model, textOf } from "./model.js";

/** Starts the real pi in RPC mode, with the extension installed as a user installs it. */
async function startPi(t, env = {}) {
  const model = await Model.start();
  t.after(() => model.stop());
  const home = await mkdtemp(join(scratch, "pi-"));
  const provider = { baseUrl: model.url, api: "openai-completions", apiKey: "unused", models: [{ id: "mock" }] };
  await writeFile(join(home, "models.json"), JSON.stringify({ providers: { mock: provider } }));
  const settings = { compaction: { keepRecentTokens: 10 } };
  await writeFile(join(home, "settings.json"), JSON.stringify(settings));
  const options = { cwd: project, env: { PATH, HOME: home, PI_CODING_AGENT_DIR: home, PI_OFFLINE: "1", ...env } };
  await run("pi", ["install", join(integrations, "pi", "continuum.js")], options);

  const child = new Child(t, "pi", ["--mode", "rpc", "--provider", "mock", "--model", "mock"], options);
  const send = (command, awaited = "response") => child.send(command, ({ type }) => type === awaited);
  function say(message, script = []) {
    model.script = script;
    return send({ type: "prompt", message }, "agent_settled");
  }
  return { home, model, options, records: child.records, send, say };
}

test("pi publishes checkpoints through two generations, and recalls what they drop", async (t) => {
  const { home, model, send, say } = await startPi(t);
  await say(request, readNights(1, 4, "path"));
  const first = (await send({ type: "compact" })).data;
  assert.ok(first.summary.includes(request), first.summary);
  await say("Now look at the later nights.", readNights(5, 8, "path"));
  const { summary, details } = (await send({ type: "compact" })).data;
  assert.ok(summary.includes(rule) && summary.includes("later nights") && !summary.includes(detail), summary);
  assert.equal(details.audit.certificate.quotesVerbatim, true);
  assert.equal(model.requests.length, model.sent("agent").length, "pi's summariser was called");

  const checkpoint = join(home, "checkpoint.md");
  await writeFile(checkpoint, summary);
  await run(binary, ["verify", checkpoint, (await send({ type: "get_state" })).data.sessionFile]);

  await say("Look it up.", [{ call: "context_recall", args: { query: "valve" } }]);
  const prompt = model.requests.at(-1).body.messages.map(textOf);
  assert.ok(prompt.some((text) => text.includes(summary)));
  assert.ok(prompt.at(-1).includes(detail));
});

test("pi summarises by itself on a refusal, and says so", async (t) => {
  const { records, send, say } = await startPi(t);
  await say("Hello.");
  await say("Good day to you, and thank you for all the help so far.");
  assert.ok((await send({ type: "compact" })).data.summary.includes(hostSummary));
  assert.ok(records.some(({ message }) => /Continuum: using pi's summariser/.test(message)));
});

test("the instructions of pi's /compact are the focus", async (t) => {
  const { send, say } = await startPi(t);
  await say(request, readNights(1, 4, "path"));
  const { summary } = (
    await send({ type: "compact", customInstructions: "Keep what bears on the pump and the valve." })
  ).data;
  assert.ok(summary.includes(rule) && summary.includes(detail), summary);
});

test("pi summarises by itself when the binary is missing", async (t) => {
  const { options, records, send, say } = await startPi(t, { CONTINUUM_BINARY: join(scratch, "absent") });
  await say(request, readNights(1, 4, "path"));
  const before = records.length;
  assert.ok((await send({ type: "compact" })).data.summary.includes(hostSummary));
  assert.ok(records.slice(before).some(({ message }) => /Continuum: .*ENOENT/.test(message)));

  const printing = run("pi", ["--print", "--provider", "mock", "--model", "mock", "Hello."], options);
  printing.child.stdin.end();
  assert.match((await printing).stderr, /Continuum: .*ENOENT/);
});
