/** @import { Fiber, Plugin } from "@deepseek-ai/cordis" */
/** @import { Agent, Context, Engine } from "./types.js" */

/**
 * Gives an engine and /compact to each agent whose composition has no engine.
 * It returns a function that finds any agent's engine.
 *
 * @param {Context} ctx
 * @param {{engine: Plugin, command: Plugin}} plugins The host's own.
 * @param {object} policy
 * @returns {(agent: Agent) => Engine | undefined}
 */
export function provideEngines(ctx, plugins, policy) {
  /** @type {Map<Agent, {scope: Context, fibers: Fiber[]}>} */
  const provided = new Map();

  /** @param {Agent} agent */
  const composed = (agent) => ctx.get("agentPresets")?.serviceFor(agent, "compaction") ?? ctx.get("compaction");

  /** @param {Agent} agent */
  function withdraw(agent) {
    for (const fiber of provided.get(agent)?.fibers ?? []) fiber.dispose();
    provided.delete(agent);
  }

  /** @param {Agent} agent */
  function reconcile(agent) {
    if (composed(agent)) return withdraw(agent);
    if (provided.has(agent)) return;
    const scope = agent.ctx.isolate("compaction");
    provided.set(agent, { scope, fibers: [scope.plugin(plugins.engine, policy), scope.plugin(plugins.command)] });
  }

  ctx.on("agent/created", ({ agent }) => reconcile(agent));
  ctx.on("agent/disposed", ({ agent }) => void provided.delete(agent));
  ctx.on("session/event", (session, event) => {
    const agent = event.type === "agent-preset/selected" && ctx.agents.get(session.id);
    if (agent) reconcile(agent);
  });
  ctx.effect(() => {
    ctx.agents.list().forEach(reconcile);
    return () => [...provided.keys()].forEach(withdraw);
  });

  return (agent) => /** @type {Engine | undefined} */ (composed(agent) ?? provided.get(agent)?.scope.get("compaction"));
}
