import assert from "node:assert/strict";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { binary, readNights, request, scratch, snippet, until } from "./fixtures.js";
import { Harness } from "./harness.js";
import { hostSummary } from "./model.js";

describe("an unreliable binary", async () => {
  const standIn = join(scratch, "stand-in");
  const pidFile = join(scratch, "pid");
  const harness = await Harness.web({ config: { binary: standIn, timeoutMs: 3000 } });
  after(() => harness.stop());

  async function behave(script) {
    await rm(pidFile, { force: true });
    await writeFile(standIn, `#!/bin/sh\necho $$ >'${pidFile}'\n${script}\n`, { mode: 0o755 });
  }

  async function childEnds() {
    const pid = Number(await readFile(pidFile, "utf8"));
    await until("the child's end", () => {
      try {
        process.kill(pid, 0);
      } catch {
        return true;
      }
    });
  }

  async function assertFallsBack(reason) {
    const session = await harness.session();
    await session.say(request, readNights(1, 3));
    const { text, record } = await session.compact();
    assert.equal(text, hostSummary);
    assert.match(record.continuumFallback, reason);
    await until("the reason on the terminal", () => reason.test(harness.output));
    await session.say("Go on.");
    const notices = (await session.events("user/message")).filter(({ source }) => source.form === "notice");
    assert.match(notices.at(-1).source.summary, /^Continuum: using the host's summariser/);
    return session;
  }

  test("missing: the host summarises, and the log and the diagnostics say why", async () => {
    const session = await assertFallsBack(/ENOENT/);
    assert.match((await session.command("/context_status")).text, /ENOENT/);
    assert.equal((await fetch(`${harness.url}/compaction-continuum/ping`)).status, 503);

    await behave(`exec '${binary}' "$@"`);
    assert.match((await session.command("/context_inspect")).text, /ENOENT/);
  });

  test("crashing", async () => {
    await behave("echo 'out of memory' >&2; exit 2");
    await assertFallsBack(/status 2.*out of memory/);
  });

  test("answering nonsense", async () => {
    await behave("echo hello");
    await assertFallsBack(/JSON/);
  });

  test("hanging", async () => {
    await behave("exec sleep 600");
    await assertFallsBack(/within 3000 ms/);
    await childEnds();
  });

  test("cancelling ends the child and publishes nothing", async () => {
    await behave(`exec '${binary}' "$@"`);
    harness.model.extraction = { hang: true };
    const session = await harness.session();
    await session.say(request, readNights(1, 3));
    const summaries = harness.model.sent("summary").length;
    const compacting = session.command("/compact");
    await until("the extraction call", () => harness.model.sent("extraction").length);
    await harness.call("session.cancel", { sessionId: session.id });
    assert.equal((await compacting).kind, "error");
    await childEnds();
    assert.deepEqual(await session.compactions(), []);
    assert.equal(harness.model.sent("summary").length, summaries);
  });
});

test("mode off leaves the host's summariser alone", async (t) => {
  const harness = await Harness.web({ config: { mode: "off" } });
  t.after(() => harness.stop());
  const session = await harness.session();
  await session.say(request, readNights(1, 3));
  const { text, record } = await session.compact();
  assert.deepEqual([text, record], [hostSummary, undefined]);
});

test("the manual's settings work as pasted", async (t) => {
  const harness = await Harness.web({ pasted: await snippet("bash", "id: compaction-continuum") });
  t.after(() => harness.stop());
  const { settings } = await (await fetch(`${harness.url}/compaction-continuum/ping`)).json();
  assert.deepEqual([settings.mode, settings.checkpointMaxTokens], ["deterministic", 4000]);
});

test("unloading restores the host's summariser", async (t) => {
  const harness = await Harness.web();
  t.after(() => harness.stop());
  const session = await harness.session();
  await session.say(request, readNights(1, 3));
  assert.equal((await session.command("/context_status")).kind, "success");
  await harness.configure({}, { disabled: true });
  await until("the plugin to unload", async () => !(await session.command("/context_status")));
  const { text, record } = await session.compact();
  assert.deepEqual([text, record], [hostSummary, undefined]);
});

for (const [config, complaint] of [
  [{ minKept: 3 }, /minKept: unknown key/],
  [{ retainRatio: 0.1, retainTokens: 100 }, /mutually exclusive/],
]) {
  test(`${JSON.stringify(config)} is an error at start`, async (t) => {
    const harness = await Harness.install({ profile: "headless", config });
    t.after(() => harness.stop());
    await assert.rejects(harness.headless("Hello.", []), { stderr: complaint });
  });
}
