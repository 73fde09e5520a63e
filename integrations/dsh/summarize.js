import { ask, reasonOf } from "./binary.js";
import { callModel, entriesOf, tellUser } from "./host.js";

/** @import { Agent, Compiled, Config, Context, Engine, Span, Summarize, Summary } from "./types.js" */

/**
 * Has the binary compile a span into a checkpoint. It publishes nothing.
 *
 * @param {Context} ctx
 * @param {Config} config
 * @param {{engine: Engine, agent: Agent, span: Span, signal?: AbortSignal}} compaction
 */
export async function compile(ctx, config, compaction) {
  const { agent, span, signal } = compaction;
  const request = {
    op: "compact",
    input: { messages: span.messages },
    entries: await entriesOf(ctx, agent).catch(() => undefined),
    // Newer hosts put the system prompt among the messages, but do not replace it.
    spanTokens: span.messages
      .filter(({ role }) => role !== "system")
      .reduce((sum, message) => sum + ctx.tokenMeter.estimateMessage(message), 0),
  };

  // The host wants a provider and a model even when none was called.
  let billing = { provider: "continuum", model: "deterministic" };
  /** @type {Compiled} */
  const compiled = await ask(config, request, {
    signal,
    async extract(extraction) {
      try {
        const call = await callModel(ctx, compaction, extraction);
        billing = call.billing;
        return call.reply;
      } catch (error) {
        return { finish: { kind: "error", failure: { message: reasonOf(error) } } };
      }
    },
  });
  return { ...compiled, billing };
}

/**
 * Replaces the engine's summariser, and returns a function that puts it back.
 *
 * @param {Context} ctx
 * @param {Config} config
 * @param {{summarize: Summarize}} prototype
 */
export function hookSummarize(ctx, config, prototype) {
  const shipped = prototype.summarize;

  /**
   * @this {Engine}
   * @param {Span} span
   * @param {Agent} agent
   * @param {AbortSignal} [signal]
   * @returns {Promise<Summary>}
   */
  async function summarize(span, agent, signal) {
    if (!summarize.continuum) return shipped.call(this, span, agent, signal);
    try {
      const { text, images, record, billing, decision, notice } = await compile(ctx, config, {
        engine: this,
        agent,
        span,
        signal,
      });
      if (config.logDecisions !== false) ctx.logger.info("%s", decision);
      if (notice) await tellUser(ctx, notice, agent);
      return { summary: [{ type: "text", text }, ...images], rawOutput: [jsonBlock(record)], ...billing };
    } catch (error) {
      signal?.throwIfAborted();
      await tellUser(ctx, `using the host's summariser: ${reasonOf(error)}`, agent);
      return noteFallback(await shipped.call(this, span, agent, signal), reasonOf(error));
    }
  }
  // The host proxies methods, so identity cannot show that the hook is in use.
  summarize.continuum = true;

  prototype.summarize = summarize;
  return () => {
    // If another plugin has wrapped the hook since, it stays and passes calls on.
    summarize.continuum = false;
    if (prototype.summarize === summarize) prototype.summarize = shipped;
  };
}

/**
 * Reports whether an engine, or its prototype, summarises through the hook.
 *
 * @param {any} engine
 */
export function isHooked(engine) {
  return engine?.summarize?.continuum === true;
}

/**
 * Adds the reason for a fallback to what the session's log will record.
 *
 * @param {Summary} result
 * @param {string} reason
 * @returns {Summary}
 */
function noteFallback({ llmStreamCall: _, rawOutput = [], ...result }, reason) {
  // llmStreamCall would promise that rawOutput is the model's output alone.
  return {
    ...result,
    rawOutput: [...rawOutput, jsonBlock({ continuumFallback: reason })],
  };
}

/**
 * @param {object} value
 * @returns {{type: "text", text: string}}
 */
function jsonBlock(value) {
  return { type: "text", text: JSON.stringify(value) };
}
