import { ask, reasonOf } from "./binary.js";
import { entriesOf, policyOf, routeOf } from "./host.js";
import { isHooked } from "./summarize.js";

/** @import { Agent, Config, Context, Engine } from "./types.js" */

export const commands = [
  {
    name: "context_status",
    op: "status",
    description: "Show the context's size, the compactor's state and the cache hit rate",
  },
  {
    name: "context_inspect",
    op: "inspect",
    description: "List this session's compactions with their costs and certificates",
  },
];

/**
 * Registers the diagnostic commands, whose text the binary writes.
 *
 * @param {Context} ctx
 * @param {Config} config
 * @param {(agent: Agent) => Engine | undefined} engineOf
 */
export function registerCommands(ctx, config, engineOf) {
  for (const { op, ...command } of commands) {
    ctx.commands.register({
      ...command,
      async handler({ agent, signal }) {
        try {
          const live = await liveState(ctx, agent, engineOf(agent));
          const { text } = await ask(config, { op, live, entries: await entriesOf(ctx, agent) }, { signal });
          return { kind: "success", text };
        } catch (error) {
          return { kind: "error", text: `Continuum: ${reasonOf(error)}` };
        }
      },
    });
  }
}

/**
 * Collects what only the running host knows about a session.
 *
 * @param {Context} ctx
 * @param {Agent} agent
 * @param {Engine | undefined} engine
 */
async function liveState(ctx, agent, engine) {
  const route = routeOf(agent);
  const info = await ctx.llm.resolveModelInfo(route.provider, route.model);
  return {
    ...route,
    hooked: isHooked(engine),
    policy: engine && policyOf(engine, agent),
    contextTokens: ctx.tokenMeter.measure(agent.session).totalTokens,
    contextWindow: info.context?.contextWindow,
  };
}
