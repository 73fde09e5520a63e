// What the tests of every host share: a scratch folder with the binary and a
// small project in it, and the work that the scripted model does there.

import { execFile } from "node:child_process";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

export const run = promisify(execFile);
export const integrations = dirname(import.meta.dirname);
export const scratch = await mkdtemp(join(tmpdir(), "continuum-e2e-"));
export const project = join(scratch, "project");
export const binary = join(scratch, "bin", "continuum");

/** The hosts see this PATH and none of the caller's other variables. */
export const PATH = [dirname(binary), join(integrations, "node_modules", ".bin"), process.env.PATH].join(delimiter);

export const rule = "Never change the schema of the invoices table.";
export const request = `Find out why the nightly export is slow. ${rule}`;
/** A line in the middle of the first log, of no interest to a checkpoint. */
export const detail = "the pump was quiet and the valve was open";

after(() => rm(scratch, { recursive: true, force: true }));
await run("go", ["build", "-o", binary, "./cmd/continuum"], { cwd: dirname(integrations) });
await mkdir(project);
for (let night = 1; night <= 12; night++) {
  const lines = Array.from(
    { length: 110 },
    (_, i) => `night ${night}: batch ${i} wrote ${(i * 37) % 900} rows to the export`,
  );
  if (night === 1) lines[55] += ` while ${detail}`;
  await writeFile(join(project, `night${night}.log`), lines.join("\n"));
}

/** Returns a script that reads some nights' logs, about 1,400 tokens each, and reports. */
export function readNights(first, last, parameter = "file_path") {
  const reads = Array.from({ length: last - first + 1 }, (_, i) => ({
    call: "read",
    args: { [parameter]: `night${first + i}.log` },
  }));
  return [
    ...reads,
    { text: `The batches of nights ${first} to ${last} are too small, so the export commits too often.` },
  ];
}

/** Returns the manual's block of code in a language that holds some text. */
export async function snippet(language, text) {
  const manual = await readFile(join(integrations, "..", "docs", "integrations.md"), "utf8");
  const blocks = Array.from(manual.matchAll(/^```(\w+)\n(.*?)^```$/gms));
  return blocks.find((block) => block[1] === language && block[2].includes(text))[2];
}

/** Polls until a function returns something, and returns that. */
export async function until(what, check) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(50)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`gave up waiting for ${what}`);
}
