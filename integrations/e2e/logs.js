// The story that the tests play in Claude Code and Codex, and what must be read from their logs.

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { binary, request, run, scratch } from "./fixtures.js";

export const midTurn = "Do not commit anything until I have seen it.";
export const rewound = "Always delete the backups folder first.";
export const afterRewind = "Now look at the fourth night.";
export const inFork = "Try the fifth night instead.";
export const firstTurn = [request, midTurn];

/** Checks that a log holds just these requests and nothing rewound, and returns its verified checkpoint. */
export async function assertReads(log, requests) {
  const { stdout, stderr } = await run(binary, ["compact", log, "--json"]);
  const { text, audit } = JSON.parse(stdout);
  assert.equal(stderr, "");
  assert.equal(audit.requests, requests.length, text);
  for (const words of requests) {
    // The checkpoint may part a request's sentences.
    for (const sentence of words.split(/(?<=\.) /)) assert.ok(text.includes(sentence), `no "${sentence}" in\n${text}`);
  }
  const whole = (await run(binary, ["recall", log, "--from", "1", "--max-chars", "1000000"])).stdout;
  assert.ok(whole.includes(request));
  assert.ok(!(text + whole).includes(rewound), "rewound text returns");

  const checkpoint = join(scratch, "checkpoint.md");
  await writeFile(checkpoint, text);
  await run(binary, ["verify", checkpoint, log]);
  return text;
}

/** Checks that the report on a folder of logs has each of the mock's bills once. */
export async function assertBilled(folder, requests) {
  const { total } = JSON.parse((await run(binary, ["report", "--json", folder])).stdout);
  const bills = requests.flatMap(({ tokens }) => tokens ?? []);
  const sum = (key) => bills.reduce((sum, bill) => sum + bill[key], 0);
  assert.deepEqual(
    [total.calls, total.uncachedTokens + total.cachedTokens, total.cachedTokens, total.outputTokens],
    [bills.length, sum("input"), sum("cached"), sum("output")],
  );
}
