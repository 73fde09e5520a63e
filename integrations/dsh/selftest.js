import { ask, reasonOf } from "./binary.js";
import { commands } from "./commands.js";
import { routeOf } from "./host.js";
import { compile, isHooked } from "./summarize.js";

/** @import { Agent, Config, Context, Engine } from "./types.js" */

/** The tests that compile the session, and the mode in which each does. */
export const trialModes = new Map([
  ["replay", "deterministic"],
  ["extract", "extract"],
]);

/**
 * Probes what a compaction of a live session depends on. Nothing is published,
 * and the report holds no text of the conversation.
 *
 * @param {Context} ctx
 * @param {Config} config
 * @param {{agent: Agent, engine?: Engine, mode?: string, signal: AbortSignal}} subject
 *   With a mode, the whole session is also compiled in that mode.
 */
export async function selfTest(ctx, config, { agent, engine, mode, signal }) {
  /** @type {Record<string, () => unknown>} */
  const checks = {
    binary: async () => (await ask(config, { op: "describe" }, { signal })).version,
    meter: () => ctx.tokenMeter.measure(agent.session).totalTokens,
    route: () => routeOf(agent),
    backendUsesHookedSummarize: () => isHooked(engine),
  };
  for (const name of ["compact", ...commands.map((command) => command.name)]) {
    checks[`/${name}`] = () => ctx.get("commands")?.find(agent, name) !== undefined;
  }
  if (mode) {
    checks.compile = async () => {
      if (!engine) throw new Error("the session has no compaction engine");
      const { system, tools } = agent.session.requestHeader() ?? {};
      const span = { system, tools, messages: agent.session.deriveMessages() };
      const { record } = await compile(ctx, { ...config, mode }, { engine, agent, span, signal });
      // The rest of the audit is left out: a provider's error may quote the conversation.
      const { kept, candidates, extraction, certificate } = record.audit;
      if (record.mode !== mode) throw new Error(`the model's reply was of no use: ${JSON.stringify(extraction)}`);
      return { ...record, audit: { kept, candidates, extraction, certificate } };
    };
  }

  const probes = await Promise.all(Object.entries(checks).map(([name, check]) => probe(name, check)));
  return { ok: probes.every(({ ok }) => ok), session: agent.id, backendUsesHookedSummarize: isHooked(engine), probes };
}

/**
 * @param {string} name
 * @param {() => unknown} check It fails by throwing or by returning false.
 */
async function probe(name, check) {
  try {
    const value = await check();
    return { name, ok: value !== false, value };
  } catch (error) {
    return { name, ok: false, error: reasonOf(error) };
  }
}
