import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

/** @import { Config, Extraction } from "./types.js" */

const defaultTimeoutMs = 30_000;

/** The binary ran and turned the request down. */
export class Declined extends Error {
  /** @param {{kind: "config" | "refusal" | "failure", message: string}} error */
  constructor({ kind, message }) {
    super(message);
    this.kind = kind;
  }
}

/**
 * Sends one request to `continuum plugin` and returns its result. The child
 * ends with the call, whatever the outcome. Time spent in `extract` does not
 * count towards the timeout.
 *
 * @param {Config} config
 * @param {object} request
 * @param {{signal?: AbortSignal, extract?: (call: Extraction) => Promise<object>}} [options]
 * @returns {Promise<any>}
 */
export async function ask(config, request, { signal, extract } = {}) {
  const { binary = "continuum" } = config;
  // Under a timeout that makes no sense, the binary still needs the time to say so.
  const timeoutMs = Number(config.timeoutMs) >= 1 ? config.timeoutMs : defaultTimeoutMs;
  const child = spawn(binary, ["plugin"], { signal, killSignal: "SIGKILL", windowsHide: true });

  /** @type {Promise<never>} */
  const failed = new Promise((_, reject) => child.on("error", reject));
  failed.catch(() => {});
  /** @type {Promise<string>} */
  const ended = new Promise((resolve) => child.on("close", (code, killer) => resolve(killer ?? `status ${code}`)));
  const stderr = text(child.stderr).catch(() => "");
  child.stdin.on("error", () => {}); // A child that stops reading is reported by how it ends.
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  async function receive() {
    const { done, value } = await replies.next();
    if (!done) return JSON.parse(value);
    const [cause] = (await stderr).split("\n");
    throw new Error(`${binary} ended with ${await ended} and no answer${cause && `: ${cause}`}`);
  }

  /** @param {object} message */
  async function exchange(message) {
    child.stdin.write(JSON.stringify(message) + "\n");
    let timer;
    const late = new Promise((_, reject) => {
      timer = setTimeout(() => reject(new Error(`${binary} did not answer within ${timeoutMs} ms`)), timeoutMs);
    });
    try {
      return await Promise.race([failed, late, receive()]);
    } finally {
      clearTimeout(timer);
    }
  }

  try {
    let reply = await exchange({ host: "dsh", config, ...request });
    if (reply.extract && extract) reply = await exchange(await extract(reply.extract));
    if (reply.error) throw new Declined(reply.error);
    if (!reply.result) throw new Error(`${binary} answered without a result`);
    return reply.result;
  } finally {
    child.kill("SIGKILL");
  }
}

/** @param {unknown} error */
export function reasonOf(error) {
  return error instanceof Error ? error.message : String(error);
}
