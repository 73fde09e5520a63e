/** @import { Agent, Context, Engine, Extraction, SessionStore, Span } from "./types.js" */

const source = /** @type {const} */ ({ kind: "plugin", plugin: "compaction-continuum" });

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
 * Returns the records of an agent's log, from its header on, without the chunks
 * of streams, which the finished messages repeat.
 *
 * @param {Context} ctx
 * @param {Agent} agent
 */
export async function entriesOf(ctx, { session }) {
  const events = session.events ?? (await storedEvents(ctx, session));
  const { inheritedEventCount: seedLength } = /** @type {{inheritedEventCount?: number}} */ (session);
  return [
    { type: "session", seedLength, ...session.header },
    ...events.filter(({ type }) => type !== "assistant/chunk"),
  ];
}

/**
 * Reads a session's events in hosts from 0.1.5 on, where it no longer lists them.
 *
 * @param {Context} ctx
 * @param {Agent["session"]} session
 */
async function storedEvents(ctx, session) {
  const store = /** @type {SessionStore | undefined} */ (/** @type {unknown} */ (ctx.get("sessionPersistence")));
  if (!store) throw new Error("the session has no log");
  await ctx.sessions.flush(session);
  const handle = await store.open(session.id, "read");
  try {
    return (await handle.read()).events;
  } finally {
    await handle.close();
  }
}

/**
 * Tells the user of a fallback. The host's logger prints nowhere by default, so
 * this goes to the terminal too and, given an agent, into its conversation.
 *
 * @param {Context} ctx
 * @param {string} what
 * @param {Agent} [agent]
 */
export async function tellUser(ctx, what, agent) {
  const text = `Continuum: ${what}`;
  ctx.logger.warn("%s", what);
  console.warn(text);
  if (!agent) return;
  /** @type {typeof import("@deepseek-ai/dsh-llm")} */
  const { boundContextSummary, createUserMessage } = await importFromHost(ctx, "dsh-llm");
  const summary = boundContextSummary(text);
  agent.inject(
    createUserMessage({ content: [{ type: "text", text: summary }], source: { ...source, form: "notice", summary } }),
  );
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
  const question = createUserMessage({ content: [{ type: "text", text: instruction }], source });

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
