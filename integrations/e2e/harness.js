// Drives the real DeepSeek Harness, with the packed bundle installed as a user installs it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { glob, mkdtemp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { integrations, PATH, project, run, scratch, until } from "./fixtures.js";
import { Model } from "./model.js";

const packed = await run("npm", [
  "pack",
  "--silent",
  "--offline",
  "--pack-destination",
  scratch,
  join(integrations, "dsh"),
]);
const bundle = join(scratch, packed.stdout.trim());

export class Harness {
  #child;

  /**
   * Makes a new home with the bundle in one profile. `rows` are further patches. With
   * `pasted`, that shell script configures the plugin instead of `config`.
   */
  static async install({ profile = "web", config = {}, pasted, contextWindow = 200_000, rows = [] } = {}) {
    const harness = new Harness();
    const home = (harness.home = await mkdtemp(join(scratch, "home-")));
    const model = (harness.model = await Model.start());
    harness.profile = profile;
    harness.options = {
      cwd: project,
      env: {
        PATH,
        HOME: home,
        DSH_HOME: home,
        DSH_TELEMETRY_DISABLED: "1",
        DEEPSEEK_API_KEY: "unused",
        DEEPSEEK_BASE_URL: model.url,
        DEEPSEEK_SEARCH_BASE_URL: model.url,
        npm_config_offline: "true",
        npm_config_update_notifier: "false",
      },
    };
    await run("dsh", ["plugin", "--profile", profile, "add", bundle], harness.options);
    const models = [{ id: "deepseek-v4-flash", contextWindow, inputModalities: ["text", "image"] }];
    await writeFile(
      join(home, "cordis.patch.yml"),
      JSON.stringify([{ id: "llm-deepseek", config: { models } }, ...rows]),
    );
    await (pasted ? run("sh", ["-ec", pasted], harness.options) : harness.configure(config));
    return harness;
  }

  /** Installs the bundle and starts the web profile. */
  static async web(settings) {
    const harness = await Harness.install(settings);
    const child = (harness.#child = spawn(
      "dsh",
      ["web", "--host", "127.0.0.1", "--port", "0", "--no-open"],
      harness.options,
    ));
    harness.output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (data) => (harness.output += data));
    try {
      harness.url = await until("the web server", () => {
        assert.equal(child.exitCode, null, harness.output);
        return harness.output.match(/http:\/\/127\.0\.0\.1:\d+(?=\D)/)?.[0];
      });
    } catch (error) {
      await harness.stop();
      throw error;
    }
    return harness;
  }

  /** Writes the plugin's row. */
  configure(config, more = {}) {
    const patch = join(this.home, "profiles", this.profile, "cordis.patch.yml");
    return writeFile(patch, JSON.stringify([{ id: "compaction-continuum", config, ...more }]));
  }

  /** Runs one task in the headless profile. */
  headless(task, script) {
    this.model.script = script;
    return run("dsh", ["--profile", "headless", task], this.options);
  }

  async stop() {
    this.model.stop();
    if (this.#child?.kill("SIGKILL")) await once(this.#child, "exit");
  }

  async call(method, payload) {
    const response = await fetch(`${this.url}/api/${method}`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ type: "client-request", rpcId: crypto.randomUUID(), method, payload }),
    });
    const { result } = await response.json();
    assert.ok(result.ok, JSON.stringify(result));
    return result.value;
  }

  async session(options) {
    const { sessionId } = await this.call("session.create", { cwd: project, ...options });
    return new Session(this, sessionId);
  }

  async log(sessionId = "*") {
    const [path] = await Array.fromAsync(glob(join(this.home, "sessions", "*", sessionId, "session.jsonl.zstd")));
    return path;
  }
}

class Session {
  constructor(harness, id) {
    this.harness = harness;
    this.id = id;
  }

  /** Starts a turn in which the model follows a script. */
  async begin(text, script = [], attachments = []) {
    this.harness.model.script = script;
    const content = [{ type: "text", text }, ...attachments];
    await this.harness.call("session.prompt", { sessionId: this.id, mode: "queue", content });
  }

  /** Runs a turn to its end. */
  async say(...turn) {
    const before = (await this.events("turn/end")).length;
    await this.begin(...turn);
    const end = await until("the turn's end", async () => (await this.events("turn/end"))[before]);
    assert.equal(end.reason.kind, "completed", JSON.stringify(end));
    await until("an idle agent", async () => {
      const { items } = await this.harness.call("session.list", {});
      return items.find(({ sessionId }) => sessionId === this.id).running === false;
    });
  }

  /** Runs a slash command, and returns its {kind, text}, or nothing if it is unknown. */
  async command(line) {
    return (await this.harness.call("commands/execute", { args: { agentId: this.id, line, images: [] } }))?.result;
  }

  /** Runs /compact, and returns what it published. */
  async compact() {
    const { kind, text } = await this.command("/compact");
    assert.equal(kind, "success", text);
    return (await this.compactions()).at(-1);
  }

  /** Returns the data of the events of one type. */
  async events(type) {
    const { events } = await this.harness.call("session.history", { sessionId: this.id, maxMessages: 1000 });
    return events.filter(({ event }) => event.type === type).map(({ event }) => event.data);
  }

  /** Returns the published compactions, each with its text and the plugin's record. */
  async compactions() {
    return (await this.events("compaction/summary")).map((data) => ({
      ...data,
      text: data.summary[0].text,
      record: data.rawOutput.at(-1).text.startsWith("{") ? JSON.parse(data.rawOutput.at(-1).text) : undefined,
    }));
  }
}
