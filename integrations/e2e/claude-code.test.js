import assert from "node:assert/strict";
import { glob, mkdtemp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { Child } from "./child.js";
import { detail, integrations, PATH, project, request, rule, scratch, snippet, until } from "./fixtures.js";
import { afterRewind, assertBilled, assertReads, firstTurn, inFork, midTurn, rewound } from "./logs.js";
import { hostSummary, Model, textOf } from "./model.js";

/** The package's own launcher, for an install that ran no scripts. */
const launcher = join(integrations, "node_modules/@anthropic-ai/claude-code/cli-wrapper.cjs");

/** Makes a home for the real Claude Code, with the manual's settings in it. */
async function installClaude(t) {
  const model = await Model.start();
  t.after(() => model.stop());
  const home = await mkdtemp(join(scratch, "claude-"));
  await writeFile(join(home, "settings.json"), await snippet("json", "continuum hook"));
  const env = {
    PATH,
    HOME: home,
    TMPDIR: home,
    CLAUDE_CONFIG_DIR: home,
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: "unused",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_ERROR_REPORTING: "1",
    DISABLE_TELEMETRY: "1",
    ...model.fence,
  };

  function start(...args) {
    const streams = ["--print", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"];
    const options = { cwd: project, env };
    const child = new Child(t, "node", [launcher, ...streams, "--allowedTools", "Read,Bash", ...args], options);
    const type = (content) => child.write({ type: "user", message: { role: "user", content } });
    const id = () => child.records.find((record) => record.session_id).session_id;
    const log = async () => (await Array.fromAsync(glob(join(home, "projects", "*", `${id()}.jsonl`))))[0];
    const logged = (text) =>
      until(`"${text}" in the log`, async () => (await log()) && (await readFile(await log(), "utf8")).includes(text));
    async function say(text, script) {
      model.script = script;
      type(text);
      const result = await child.next((record) => record.type === "result");
      assert.equal(result.is_error, false, JSON.stringify(result));
    }
    return { child, type, id, log, logged, say };
  }
  const lastPrompt = () => model.sent("agent").at(-1).body.messages.map(textOf).join("\n");
  return { home, model, start, lastPrompt };
}

const read = (n) => ({ call: "Read", args: { file_path: join(project, `night${n}.log`) } });
const readNight = (n) => [read(n), { text: `Night ${n} is slow too.` }];
const summarise = () => [{ text: `<summary>${hostSummary}</summary>` }];

test("Claude Code's logs are read through a message in mid-turn, a rewind and a fork", async (t) => {
  const { home, model, start } = await installClaude(t);
  const session = start();
  async function interject() {
    session.type(midTurn);
    await session.logged(midTurn);
  }
  await session.say(request, [
    read(1),
    { ...read(2), meanwhile: interject },
    { call: "Bash", args: { command: "sh -c 'echo the export is still slow; exit 3'" } },
    { text: "The batches are too small." },
  ]);
  const beforeRegret = session.child.records.findLast(({ type }) => type === "assistant").uuid;
  await session.say(rewound, readNight(3));
  await session.child.end();

  const resumed = start("--resume", session.id(), "--resume-session-at", beforeRegret);
  await resumed.say(afterRewind, readNight(4));
  await resumed.child.end();
  const fork = start("--resume", session.id(), "--fork-session");
  await fork.say(inFork, readNight(5));
  await fork.child.end();

  assert.notEqual(fork.id(), session.id());
  assert.match(await assertReads(await session.log(), [...firstTurn, afterRewind]), /\bexit 3\b/);
  await assertReads(await fork.log(), [...firstTurn, afterRewind, inFork]);
  await assertBilled(join(home, "projects"), model.sent("agent"));
});

test("the hook adds a checkpoint after /compact, also in a fork that has no log yet", async (t) => {
  const { start, lastPrompt } = await installClaude(t);
  function assertRemembers(...words) {
    const prompt = lastPrompt();
    const checkpoint = prompt.slice(prompt.lastIndexOf("<!-- continuum checkpoint"));
    assert.ok(prompt.includes(hostSummary), prompt);
    for (const text of ["## Next Step", ...words]) assert.ok(checkpoint.includes(text), `no "${text}" in\n${prompt}`);
    assert.ok(!checkpoint.includes("Keep what bears"), "the instructions of /compact pass as a request");
  }

  const session = start();
  await session.say(request, [read(1), read(2), ...readNight(3)]);
  await session.logged("Night 3 is slow too.");
  await session.say("/compact Keep what bears on the pump.", summarise());
  await session.say(afterRewind, [read(4), read(5), ...readNight(6)]);
  assertRemembers(rule, detail);
  await session.child.end();

  // The fork copies only what follows the compaction, so the rule must come from the first checkpoint.
  const fork = start("--resume", session.id(), "--fork-session");
  await fork.say("/compact", summarise());
  assert.ok(JSON.stringify(fork.child.records).includes("Continuum: this session has no log yet"));
  await fork.logged("compact_boundary");
  await fork.say(inFork, []);
  assertRemembers(rule, afterRewind);
});
