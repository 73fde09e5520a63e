// The DeepSeek Harness plugin. It carries data between the host and
// `continuum plugin`, which makes every decision about a checkpoint.

import { ask, Declined, reasonOf } from "./binary.js";
import { registerCommands } from "./commands.js";
import { provideEngines } from "./engines.js";
import { importFromHost, tellUser } from "./host.js";
import { registerRecall } from "./recall.js";
import { registerRoutes } from "./routes.js";
import { hookSummarize, isHooked } from "./summarize.js";

/** @import { Config, Context, Description } from "./types.js" */

export const name = "compaction-continuum";
export const inject = ["agents", "llm", "loader", "sessions", "tokenMeter"];

/**
 * @param {Context} ctx
 * @param {Config | null} [row]
 */
export async function apply(ctx, row) {
  const [description, { BasicCompactionEngine }, command] = await Promise.all([
    describe(ctx, row ?? {}),
    importFromHost(ctx, "dsh-compaction-basic"),
    importFromHost(ctx, "dsh-command-compact"),
  ]);
  const recall = description?.recall;
  // A checkpoint must not point to a tool that was never registered.
  const config = { ...row, recallTool: recall !== undefined };
  const { prototype } = BasicCompactionEngine;

  const policy = description?.policy ?? {};
  // The host checks a policy only when an engine starts, which could be much later.
  const trial = await ctx.isolate("compaction").plugin(BasicCompactionEngine, { ...policy, auto: false });
  await trial.dispose();

  if (config.mode !== "off") ctx.effect(() => hookSummarize(ctx, config, prototype));
  const engineOf = provideEngines(ctx, { engine: BasicCompactionEngine, command }, policy);
  if (recall) ctx.inject(["tools"], (ctx) => void registerRecall(ctx, config, recall));
  if (config.statusCommands !== false) {
    ctx.inject(["commands"], (ctx) => registerCommands(ctx, config, engineOf));
    ctx.inject(["webServer"], (ctx) => registerRoutes(ctx, config, { engineOf, hooked: () => isHooked(prototype) }));
  }
}

/**
 * Has the binary check the configuration. A wrong one stops the plugin from
 * loading; a binary that does not run leaves compaction to the host until it does.
 *
 * @param {Context} ctx
 * @param {Config} config
 * @returns {Promise<Description | undefined>}
 */
async function describe(ctx, config) {
  try {
    return await ask(config, { op: "describe" });
  } catch (error) {
    if (error instanceof Declined && error.kind === "config") throw error;
    await tellUser(ctx, `the host's summariser will be used: ${reasonOf(error)}`);
  }
}
