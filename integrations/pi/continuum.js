// The pi extension. It carries data between pi and `continuum plugin`, which
// makes every decision about a checkpoint. It is one file, so that it can be
// copied into pi's extensions folder.

import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { estimateTokens } from "@earendil-works/pi-coding-agent";

/** @import { ExtensionAPI, ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent" */

const timeoutMs = 30_000;

/** @param {ExtensionAPI} pi */
export default async function continuum(pi) {
  try {
    await register(pi);
  } catch (error) {
    // pi would refuse to start if the extension failed to load.
    pi.on("session_start", (_, ctx) => warn(ctx, error));
    pi.on("session_before_compact", (_, ctx) => warn(ctx, error));
  }
}

/** @param {ExtensionAPI} pi */
async function register(pi) {
  const { CONTINUUM_CONFIG } = process.env;
  const config = CONTINUUM_CONFIG ? JSON.parse(await readFile(CONTINUUM_CONFIG, "utf8")) : {};
  const { settings, recall } = await ask({ op: "describe", config });
  if (settings.mode === "off") return;

  pi.on("session_before_compact", async ({ preparation, branchEntries, customInstructions, signal }, ctx) => {
    const { firstKeptEntryId, tokensBefore, previousSummary, messagesToSummarize, turnPrefixMessages } = preparation;
    const end = branchEntries.findIndex(({ id }) => id === firstKeptEntryId);
    const request = {
      op: "compact",
      config,
      focus: customInstructions,
      entries: withHeader(ctx, end < 0 ? branchEntries : branchEntries.slice(0, end)),
      spanTokens: estimate([...messagesToSummarize, ...turnPrefixMessages], previousSummary),
    };
    try {
      const { text, record: details, notice } = await ask(request, signal);
      if (notice) tellUser(ctx, notice);
      return { compaction: { summary: text, firstKeptEntryId, tokensBefore, details } };
    } catch (error) {
      if (signal.aborted) return { cancel: true };
      warn(ctx, error);
    }
  });

  if (!recall) return;
  pi.registerTool({
    ...recall,
    label: "Recall",
    async execute(_id, args, signal, _onUpdate, ctx) {
      const entries = withHeader(ctx, ctx.sessionManager.getBranch());
      const { text } = await ask({ op: "recall", config, entries, arguments: args }, signal);
      return { content: [{ type: "text", text }], details: undefined };
    },
  });
}

/**
 * @param {ExtensionContext} ctx
 * @param {unknown} error
 */
function warn(ctx, error) {
  tellUser(ctx, `using pi's summariser: ${error instanceof Error ? error.message : error}`);
}

/**
 * @param {ExtensionContext} ctx
 * @param {string} what
 */
function tellUser(ctx, what) {
  // In print and JSON mode, a notification goes nowhere.
  if (ctx.hasUI) ctx.ui.notify(`Continuum: ${what}`, "warning");
  else console.warn(`Continuum: ${what}`);
}

/**
 * Returns the lines of a session file that holds the entries.
 *
 * @param {ExtensionContext} ctx
 * @param {SessionEntry[]} entries
 */
function withHeader(ctx, entries) {
  return [ctx.sessionManager.getHeader(), ...entries];
}

/**
 * Returns the size, by pi's measure, of what a compaction replaces.
 *
 * @param {Parameters<typeof estimateTokens>[0][]} messages
 * @param {string} [summary]
 */
function estimate(messages, summary = "") {
  const earlier = estimateTokens({ role: "user", content: summary, timestamp: 0 });
  return messages.reduce((sum, message) => sum + estimateTokens(message), earlier);
}

/**
 * Sends one request to the binary and returns its result.
 *
 * @param {object} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
async function ask(request, signal) {
  const binary = process.env.CONTINUUM_BINARY || "continuum";
  const call = promisify(execFile)(binary, ["plugin"], { signal, timeout: timeoutMs, maxBuffer: Infinity });
  call.child.stdin?.on("error", () => {}); // A child that stops reading is reported by how it ends.
  call.child.stdin?.end(JSON.stringify({ host: "pi", ...request }));
  const { result, error } = JSON.parse((await call).stdout);
  if (error) throw new Error(error.message);
  return result;
}
