import assert from "node:assert/strict";
import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { text } from "node:stream/consumers";
import { after, describe, test } from "node:test";
import { isLocal } from "../dsh/routes.js";
import { readNights, request } from "./fixtures.js";
import { Harness } from "./harness.js";

/** Requests a route. Unlike fetch, it sends exactly the headers given. */
async function visit(harness, path, options = {}) {
  const [response] = await once(httpRequest(`${harness.url}/compaction-continuum/${path}`, options).end(), "response");
  const body = await text(response);
  assert.doesNotMatch(body, /nightly|invoices|night1/, "the answer holds text of the conversation");
  return { status: response.statusCode, ...(body.startsWith("{") && JSON.parse(body)) };
}

describe("diagnostics", async () => {
  const harness = await Harness.web({ config: { maxRecordedCompactions: 2 }, contextWindow: 100_000 });
  after(() => harness.stop());
  const calls = () => harness.model.sent("extraction", "summary").length;

  async function worked() {
    const session = await harness.session();
    await session.say(request, readNights(1, 3));
    return session;
  }

  test("/context_status and /context_inspect", async () => {
    const session = await harness.session();
    assert.match((await session.command("/context_status")).text, /Hook: installed/);
    assert.match((await session.command("/context_inspect")).text, /No compactions/);
    for (let i = 0; i < 3; i++) {
      await session.say(request, readNights(1, 3));
      await session.compact();
    }
    await session.say("Go on.");

    const status = (await session.command("/context_status")).text;
    for (const line of [
      /Trigger: 80000 tokens/,
      /Context: \d+ of 100000/,
      /Last audit: .*certified/,
      /Cache hit rate: \d/,
    ]) {
      assert.match(status, line);
    }
    const ledger = (await session.command("/context_inspect")).text;
    const listed = (await session.compactions()).map(({ shadowedRange: { start, end } }) =>
      ledger.includes(`${start}-${end}`),
    );
    assert.deepEqual(listed, [false, true, true], ledger);
    assert.match(ledger, /quotesVerbatim/);
  });

  test("ping", async () => {
    const { status, hooked, version, settings } = await visit(harness, "ping");
    assert.deepEqual([status, hooked, settings.mode], [200, true, "extract"]);
    assert.ok(version);
  });

  test("the self-test finds the hook, and a replay publishes nothing", async () => {
    const session = await worked();
    const before = calls();
    const plain = await visit(harness, `selftest?session=${session.id}`);
    assert.deepEqual([plain.ok, plain.backendUsesHookedSummarize], [true, true], JSON.stringify(plain));

    const replay = await visit(harness, "selftest?test=replay");
    const { value } = replay.probes.find(({ name }) => name === "compile");
    assert.deepEqual(
      [replay.ok, replay.session, value.source, value.audit.certificate.quotesVerbatim],
      [true, session.id, "log", true],
    );
    assert.deepEqual(await session.events("compaction/start"), []);
    assert.equal(calls(), before);

    assert.equal((await visit(harness, "selftest?test=other")).status, 400);
    assert.equal((await visit(harness, "selftest?session=other")).status, 404);
  });

  test("test=extract makes one call, and says whether the reply was usable", async () => {
    const session = await worked();
    const before = calls();
    harness.model.extraction = { text: "No JSON for the nightly export." };
    assert.equal((await visit(harness, "selftest?test=extract", { method: "POST" })).ok, false);

    const atoms = ["next_step", "goal", "constraint", "progress"].map((kind, i) => ({
      kind,
      text: "",
      quote: ["Find out why", "the nightly export is slow", "Never change the schema", "are too small"][i],
    }));
    harness.model.extraction = { text: JSON.stringify({ atoms }) };
    const result = await visit(harness, "selftest?test=extract", { method: "POST" });
    assert.equal(result.ok, true, JSON.stringify(result));
    assert.equal(calls(), before + 2);
    assert.deepEqual(await session.events("compaction/start"), []);
  });

  test("a page of another origin cannot spend a model call", async () => {
    await worked();
    const before = calls();
    for (const [method, headers, status] of [
      ["GET", {}, 405],
      ["GET", { "sec-fetch-site": "cross-site" }, 403],
      ["POST", { origin: "https://page.example" }, 403],
      ["POST", { origin: "http://127.0.0.1:1" }, 403],
      ["POST", { origin: "null" }, 403],
      ["POST", { origin: "http://page.example", host: "page.example" }, 403],
    ]) {
      assert.equal((await visit(harness, "selftest?test=extract", { method, headers })).status, status);
    }
    assert.equal(calls(), before);
  });
});

test("only loopback peers are local", () => {
  const peers = ["127.0.0.1", "::1", "::ffff:127.0.0.1", "192.0.2.1", "::1:2", undefined];
  const local = peers.map((remoteAddress) => isLocal({ socket: { remoteAddress }, headers: { host: "localhost:80" } }));
  assert.deepEqual(local, [true, true, true, false, false, false]);
});

test("statusCommands and recallTool remove what they name", async (t) => {
  const harness = await Harness.web({ config: { mode: "deterministic", statusCommands: false, recallTool: false } });
  t.after(() => harness.stop());
  const session = await harness.session();
  await session.say(request, readNights(1, 3));
  assert.equal(await session.command("/context_status"), undefined);
  assert.equal(await session.command("/context_inspect"), undefined);
  assert.equal((await visit(harness, "ping")).ok, undefined);
  assert.equal((await visit(harness, "selftest")).ok, undefined);
  const { record } = await session.compact();
  assert.equal(record.mode, "deterministic");
  await session.say("Go on.");
  assert.doesNotMatch(JSON.stringify(harness.model.requests), /context_recall/);
});
