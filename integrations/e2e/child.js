// A host that is driven in JSON Lines over its standard input and output.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { until } from "./fixtures.js";

export class Child {
  /** Everything that the host has printed. */
  records = [];
  stderr = "";

  #process;
  #closed;

  /** Starts a host, which ends with the test at the latest. */
  constructor(t, command, args, options) {
    this.#process = spawn(command, args, options);
    this.#closed = once(this.#process, "close");
    this.#process.stderr.on("data", (data) => (this.stderr += data));
    createInterface({ input: this.#process.stdout }).on("line", (line) => this.records.push(JSON.parse(line)));
    t.after(() => this.#process.kill("SIGKILL") && once(this.#process, "exit"));
  }

  /** Sends a message, and returns the first later record that is awaited. */
  send(message, isAwaited = () => true) {
    const start = this.records.length;
    this.write(message);
    return this.next(isAwaited, start);
  }

  write(message) {
    this.#process.stdin.write(JSON.stringify(message) + "\n");
  }

  /** Returns the first record from an index on that is awaited. */
  next(isAwaited, start = this.records.length) {
    return until(String(isAwaited), () => {
      const record = this.records.slice(start).find(isAwaited);
      assert.ok(record || this.#process.exitCode === null, this.stderr);
      return record;
    });
  }

  /** Closes the host's input and waits for it to finish its log and leave. */
  async end() {
    this.#process.stdin.end();
    await this.#closed;
  }
}
