import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { binary, detail, readNights, request, rule, run } from "./fixtures.js";
import { Harness } from "./harness.js";
import { hostSummary, textOf } from "./model.js";

const pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

/** Checks a published checkpoint's certificate, and then has `continuum verify` check it against the log. */
async function assertCertified(harness, sessionId, { text, record }, mode) {
  assert.equal(record.mode, mode, JSON.stringify(record));
  for (const check of ["quotesVerbatim", "supportsPreserved", "withinBudget", "shrinks", "condensationExact"]) {
    assert.equal(record.audit.certificate[check], true, check);
  }
  assert.ok(text.includes(rule), text);
  const checkpoint = join(harness.home, "checkpoint.md");
  await writeFile(checkpoint, text);
  await run(binary, ["verify", checkpoint, await harness.log(sessionId)]);
}

function lastPrompt({ model }) {
  return model.sent("agent").at(-1).body.messages;
}

describe("deterministic mode", async () => {
  const harness = await Harness.web({ config: { mode: "deterministic" }, contextWindow: 24_000 });
  after(() => harness.stop());

  test("/compact publishes a certified checkpoint without a model call", async () => {
    const session = await harness.session();
    await session.say(request, readNights(1, 4));
    const compaction = await session.compact();
    await assertCertified(harness, session.id, compaction, "deterministic");
    assert.equal(harness.model.sent("extraction", "summary").length, 0);

    await session.say("Go on.");
    assert.ok(lastPrompt(harness).some((message) => textOf(message).includes(compaction.text)));
  });

  test("pressure compacts automatically, to below the trigger", async () => {
    const session = await harness.session();
    await session.say(request, readNights(1, 12));
    const [compaction] = await session.compactions();
    await assertCertified(harness, session.id, compaction, "deterministic");
    assert.equal(compaction.sourceCommandId, undefined);
    assert.ok((await session.events("compaction/end")).every(({ error }) => !error));
    assert.ok(harness.model.sent("agent").at(-1).usage.prompt_tokens < 0.8 * 24_000);
  });

  test("an overflow is recovered from", async () => {
    const session = await harness.session();
    await session.say(request, readNights(1, 4));
    await session.say("Go on.", [{ status: 400, error: "This model's maximum context length is 24000 tokens." }]);
    const compactions = await session.compactions();
    assert.equal(compactions.length, 1);
    await assertCertified(harness, session.id, compactions[0], "deterministic");
  });

  test("a second generation is compiled from the original messages", async () => {
    const session = await harness.session();
    await session.say(request, readNights(1, 4));
    const first = await session.compact();
    await session.say("Now look at the later nights.", readNights(5, 8));
    const second = await session.compact();
    await assertCertified(harness, session.id, second, "deterministic");
    assert.equal(second.record.source, "log");
    assert.equal(second.record.audit.requests, 2);
    assert.ok(
      second.text.includes("Find out why") && second.text.includes("Now look at the later nights."),
      second.text,
    );
    assert.ok(!second.text.includes(first.text.split("\n")[0]), "checkpoints do not nest");
    assert.ok(!second.text.includes("nights 5 to 8"), "the retained tail is not repeated");
  });

  test("an image is kept, through two generations", async () => {
    const session = await harness.session();
    await session.say(request, readNights(1, 3), [{ type: "image", mediaType: "image/png", data: pixel }]);
    await session.compact();
    await session.say("Go on.", readNights(4, 6));
    const { summary } = await session.compact();
    assert.deepEqual(
      summary.map(({ type }) => type),
      ["text", "image"],
    );
    await session.say("What is in the picture?");
    assert.equal(JSON.stringify(lastPrompt(harness)).match(/data:image\/png/g).length, 1);
  });

  test("context_recall brings back a dropped detail, by query and by citation", async () => {
    const session = await harness.session();
    await session.say(request, readNights(1, 6));
    const { text } = await session.compact();
    assert.ok(!text.includes(detail) && text.includes("context_recall"), text);

    async function recall(args) {
      await session.say("Look it up.", [{ call: "context_recall", args }]);
      return textOf(lastPrompt(harness).findLast(({ role }) => role === "tool"));
    }
    assert.ok((await recall({ query: "valve" })).includes(detail));
    const cited = text.split("\n").find((line) => line.includes("Find out why") && /\d/.test(line));
    const seq = Number(cited.match(/\d+/)[0]);
    assert.ok((await recall({ fromSeq: seq, toSeq: seq })).includes(request));
    assert.match(await recall({}), /^Error: /);
  });

  test("a preset without an engine is given one", async () => {
    const session = await harness.session({ agentPreset: "minimal" });
    await session.say(request, [{ text: "The export commits after every batch.\n".repeat(300) }]);
    await session.say("Go on.");
    await assertCertified(harness, session.id, await session.compact(), "deterministic");
  });
});

describe("extract mode", async () => {
  const harness = await Harness.web({ config: { extractorMaxTokens: 5000 } });
  after(() => harness.stop());
  const finding = "The batches of nights 1 to 4 are too small";
  const atoms = [
    { kind: "goal", text: "slow export", quote: "Find out why the nightly export is slow." },
    { kind: "constraint", text: "schema", quote: rule },
    { kind: "progress", text: "small batches", quote: finding },
    { kind: "next_step", text: "batch", quote: "Try larger batches." },
    { kind: "decision", text: "invented", quote: "The user agreed to drop the table." },
  ];

  async function worked() {
    const session = await harness.session();
    await session.say(request, readNights(1, 4));
    await session.say("Try larger batches.");
    return session;
  }

  test("one call through the host extends the cached prefix, and only verified quotes are published", async () => {
    harness.model.extraction = { text: JSON.stringify({ atoms }) };
    const session = await worked();
    const compaction = await session.compact();
    await assertCertified(harness, session.id, compaction, "extract");
    assert.ok(compaction.text.includes(finding) && !compaction.text.includes("drop the table"));

    const calls = harness.model.sent("extraction", "summary");
    assert.equal(calls.length, 1);
    const [{ body, usage }] = calls;
    assert.deepEqual(body.messages.slice(0, -1), lastPrompt(harness));
    assert.deepEqual(body.tools, harness.model.sent("agent").at(-1).body.tools);
    assert.deepEqual([body.max_tokens, body.thinking], [5000, { type: "disabled" }]);
    assert.equal(compaction.usage.cacheReadTokens, usage.prompt_cache_hit_tokens);
    assert.match(
      (await session.command("/context_status")).text,
      new RegExp(`Extractor.*${usage.completion_tokens} out`),
    );
  });

  for (const [name, reply] of [
    ["fails", { status: 500, error: "down" }],
    ["answers in prose", { text: "Here is a summary." }],
    ["calls a tool", { call: "read", args: { file_path: "night1.log" } }],
  ]) {
    test(`a model that ${name} leaves local extraction`, async () => {
      harness.model.extraction = reply;
      const session = await worked();
      await assertCertified(harness, session.id, await session.compact(), "deterministic");
    });
  }

  test("no call is spent on a span that a checkpoint cannot shrink", async () => {
    const session = await harness.session({ agentPreset: "minimal" });
    await session.say("Hello.", [{ text: "Good day to you. ".repeat(24) }]);
    await session.say("Bye.");
    const before = harness.model.sent("extraction").length;
    const { text, record } = await session.compact();
    assert.equal(text, hostSummary);
    assert.ok(record.continuumFallback);
    assert.equal(harness.model.sent("extraction").length, before);
  });

  test("report matches the mock's usage totals", async (t) => {
    harness.model.extraction = { text: JSON.stringify({ atoms }) };
    const start = harness.model.requests.length;
    const session = await worked();
    await session.compact();
    await session.say("Go on.", readNights(5, 6));
    await session.command("/context_status"); // It flushes the log.
    const { stdout } = await run(binary, ["report", "--json", await harness.log(session.id)]);
    const report = JSON.parse(stdout);

    // The Harness does not log the usage of the call that titles a session.
    const billed = harness.model.requests.slice(start).filter(({ purpose }) => purpose !== "title");
    const sum = (key) => billed.reduce((total, { usage }) => total + usage[key], 0);
    const { calls, uncachedTokens, cachedTokens, outputTokens } = report.total;
    const totals = [calls, uncachedTokens, cachedTokens, outputTokens];
    t.diagnostic(`calls, uncached, cached, output: ${totals.join(", ")}`);
    assert.deepEqual(totals, [
      billed.length,
      sum("prompt_cache_miss_tokens"),
      sum("prompt_cache_hit_tokens"),
      sum("completion_tokens"),
    ]);

    const extraction = billed.findIndex(({ purpose }) => purpose === "extraction");
    const [{ backend, own, reread }] = report.sessions[0].compactions;
    assert.equal(backend, "continuum");
    assert.equal(own.cachedTokens, billed[extraction].usage.prompt_cache_hit_tokens);
    assert.equal(reread.uncachedTokens, billed[extraction + 1].usage.prompt_cache_miss_tokens);
  });
});

test("the headless profile compacts, with the plugin as provider and its policy in force", async (t) => {
  const harness = await Harness.install({
    profile: "headless",
    config: { mode: "deterministic", thresholdRatio: 0.1, retainTokens: 1000 },
    rows: ["compaction-basic", "command-compact"].map((id) => ({ id, disabled: true })),
  });
  t.after(() => harness.stop());
  await harness.headless(request, readNights(1, 12));
  const checkpoint = lastPrompt(harness)
    .map(textOf)
    .find((text) => text.includes("<compacted-summary>"));
  assert.ok(checkpoint.includes(rule));
  await writeFile(join(harness.home, "checkpoint.md"), checkpoint);
  await run(binary, ["verify", join(harness.home, "checkpoint.md"), await harness.log()]);
});
