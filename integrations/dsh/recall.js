import { ask } from "./binary.js";
import { entriesOf } from "./host.js";

/** @import { Config, Context, Description } from "./types.js" */

/**
 * Offers the model the tool that reads original messages back from the log.
 *
 * @param {Context} ctx
 * @param {Config} config
 * @param {NonNullable<Description["recall"]>} schema
 */
export function registerRecall(ctx, config, schema) {
  return ctx.tools.register({
    ...schema,
    output: { schema: { type: "string" }, render: (_, text) => [{ type: "text", text: String(text) }] },
    isConcurrencySafe: () => true,
    async execute(args, { agent, signal }) {
      const entries = agent && (await entriesOf(ctx, agent));
      const { text } = await ask(config, { op: "recall", entries, arguments: args }, { signal });
      return text;
    },
  });
}
