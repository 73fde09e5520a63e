// Runs the manual's recipes, each inside a small application from loops/.

import assert from "node:assert/strict";
import { readFile, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { integrations, PATH, request, rule, run, scratch, snippet } from "./fixtures.js";
import { Model, textOf } from "./model.js";

const turns = 90;
const requests = Array.from({ length: turns }, (_, i) => (i === 0 ? request : `Now look at run ${i}.`));
const outputs = requests.map((_, n) =>
  Array.from({ length: 82 }, (_, i) => `run ${n}: batch ${i} wrote ${(n * i) % 900} rows to the export`).join("\n"),
);
await Promise.all(outputs.map((text, n) => writeFile(join(scratch, `run${n}.log`), text)));
await symlink(join(integrations, "node_modules"), join(scratch, "node_modules"));

/** Joins a recipe and its application in a file, and returns its path. */
async function program(name, application, recipe) {
  assert.ok(recipe.trimEnd().split("\n").length < 15, "the recipe is too long");
  const around = await readFile(join(import.meta.dirname, "loops", application), "utf8");
  await writeFile(join(scratch, name), name.endsWith(".go") ? around + recipe : recipe + around);
  return join(scratch, name);
}

async function goCommand() {
  const source = await program("main.go", "main.go.txt", await snippet("go", "FitMessages"));
  await run("go", ["build", "-o", join(scratch, "loop"), source], { cwd: dirname(integrations) });
  return [join(scratch, "loop")];
}

/** Fails unless each call is answered at once, and each answer has its call. */
function assertSendable(messages) {
  let open = [];
  for (const { role, tool_calls = [], tool_call_id } of messages) {
    assert.deepEqual(role === "tool" ? open.splice(0, 1) : open, role === "tool" ? [tool_call_id] : []);
    open = [...open, ...tool_calls.map(({ id }) => id)];
  }
  assert.deepEqual(open, []);
}

for (const [name, command] of Object.entries({
  Go: goCommand,
  Python: async () => ["python3", await program("main.py", "main.py", await snippet("python", "--fit"))],
  "the Vercel AI SDK": async () => ["node", await program("vercel.mts", "vercel.js", await snippet("ts", '"ai"'))],
  LangChain: async () => ["node", await program("langchain.mts", "langchain.js", await snippet("ts", "@langchain"))],
})) {
  test(`a loop in ${name} runs ${turns} turns in 12,000 tokens`, async (t) => {
    const model = await Model.start();
    t.after(() => model.stop());
    model.script = requests.flatMap((_, n) => [
      { call: "read", args: { path: `run${n}.log` } },
      { text: `Run ${n} commits after every batch.` },
    ]);
    const [file, ...args] = await command();
    const env = { PATH, HOME: scratch, PYENV_ROOT: process.env.PYENV_ROOT, MODEL_URL: model.url };
    const { stderr } = await run(file, [...args, ...requests], { cwd: scratch, env });
    assert.doesNotMatch(stderr, /continuum/);

    let [generations, previous] = [0, "["];
    assert.equal(model.requests.length, 2 * turns);
    for (const [i, { body, tokens }] of model.requests.entries()) {
      const prompt = JSON.stringify(body.messages);
      if (!prompt.startsWith(previous)) generations++;
      previous = prompt.slice(0, -1);
      assertSendable(body.messages);
      assert.equal(textOf(body.messages.at(-1)), (i % 2 ? outputs : requests)[i >> 1]);
      assert.equal(prompt.split("<!-- continuum checkpoint").length - 1, Math.min(generations, 1));
      assert.ok(prompt.includes(rule) && tokens.input <= 12_000, prompt);
    }
    const sum = (key) => model.requests.reduce((total, { tokens }) => total + tokens[key], 0);
    t.diagnostic(`${generations} compactions, cache hit rate ${(sum("cached") / sum("input")).toFixed(2)}`);
    assert.ok(generations >= 10 && generations <= 15, `${generations} compactions`);
  });
}
