/** @import { Agent, Context, Engine, Extraction, Span } from "./types.js" */

/**
 * Imports the host's own copy of one of its packages. A bare import would fail
 * from a linked directory, or find a second copy.
 *
 * @param {Context} ctx
 * @param {string} name
 * @returns {Promise<any>}
 */
export function importFromHost(ctx, name) {
  return ctx.loader.import(`@deepseek-ai/${name}`);
}

/**
 * Writes out an agent's session and returns the path of its log, if it has one.
 *
 * @param {Context} ctx
 * @param {Agent} agent
 */
export async function durableLog(ctx, { session }) {
  await ctx.sessions.flush(session);
  return ctx.get("sessionPersistence")?.locate(session.header)?.path;
}

/**
 * Returns the provider and model that an agent's requests go to.
 *
 * @param {Agent} agent
 */
export function routeOf(agent) {
  const { provider, model } = agent.session.requestHeader()?.config ?? agent.options;
  if (!provider || !model) throw new Error("the session has no model yet");
  return { provider, model };
}

/**
 * Returns the policy that an engine applies to an agent's model.
 *
 * @param {Engine} engine
 * @param {Agent} agent
 */
export function policyOf({ config }, agent) {
  const { provider, model } = routeOf(agent);
  const { modelPolicies, ...general } = config;
  const specific = modelPolicies.find((policy) => policy.provider === provider && policy.model === model);
  const retention = specific?.retainRatio === undefined ? {} : { retainTokens: undefined };
  return { ...general, ...retention, ...specific };
}

/**
 * Makes the extraction call: the span unchanged, so that the provider's prefix
 * cache hits, and then the instruction.
 *
 * @param {Context} ctx
 * @param {{engine: Engine, agent: Agent, span: Span, signal?: AbortSignal}} compaction
 * @param {Extraction} extraction
 */
export async function callModel(ctx, { engine, agent, span, signal }, { instruction, maxTokens }) {
  /** @type {typeof import("@deepseek-ai/dsh-llm")} */
  const { BlockAssembler, createUserMessage } = await importFromHost(ctx, "dsh-llm");
  const { summarizationProvider, summarizationModel } = policyOf(engine, agent);
  const route = summarizationModel ? { provider: summarizationProvider, model: summarizationModel } : routeOf(agent);
  const { reasoning } = await ctx.llm.resolveModelInfo(route.provider, route.model, signal);
  const reasoningEffort = reasoning?.efforts.find(({ id }) => id === "off")?.id;
  // Only newer hosts have toolHistory.
  const toolHistory = /** @type {{toolHistory?: () => unknown}} */ (agent.session).toolHistory?.();
  const question = createUserMessage({
    content: [{ type: "text", text: instruction }],
    source: { kind: "plugin", plugin: "compaction-continuum" },
  });

  const assembler = new BlockAssembler();
  const chunks = ctx.llm.stream({
    ...route,
    ...(span.system === undefined ? {} : { system: span.system }),
    ...(span.tools ? { tools: [...span.tools] } : {}),
    ...(reasoningEffort ? { reasoningEffort } : {}),
    ...(toolHistory ? { toolHistory } : {}),
    ...(signal ? { signal } : {}),
    messages: [...span.messages, question],
    maxTokens,
    sessionId: agent.session.id,
    purpose: "compaction",
  });
  for await (const chunk of chunks) assembler.push(chunk);
  const { finish, usage } = assembler;
  return {
    reply: { blocks: assembler.blocks(), finish, usage },
    billing: { ...route, maxTokens, ...(usage && { usage }) },
  };
}
