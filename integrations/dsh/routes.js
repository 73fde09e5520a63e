import { ask, reasonOf } from "./binary.js";
import { selfTest, trialModes } from "./selftest.js";

/** @import { IncomingMessage } from "node:http" */
/** @import { Agent, Config, Context, Engine } from "./types.js" */
/** @typedef {[status: number, body: object]} Answer */

/**
 * Serves /compaction-continuum/ping and /compaction-continuum/selftest.
 *
 * @param {Context} ctx
 * @param {Config} config
 * @param {{engineOf: (agent: Agent) => Engine | undefined, hooked: () => boolean}} plugin
 */
export function registerRoutes(ctx, config, { engineOf, hooked }) {
  serve(ctx, "ping", async () => {
    const state = { pid: process.pid, hooked: hooked() };
    try {
      const { version, settings, policy } = await ask(config, { op: "describe" });
      return [200, { ok: true, ...state, version, settings, policy }];
    } catch (error) {
      return [503, { ok: false, ...state, error: reasonOf(error) }];
    }
  });

  serve(ctx, "selftest", async (request, signal) => {
    const query = new URL(request.url ?? "", "http://localhost").searchParams;
    const test = query.get("test") ?? "default";
    const mode = trialModes.get(test);
    if (!mode && test !== "default") return refuse(400, "test must be default, replay or extract");
    // Every browser names the origin of a POST; old ones say nothing about a GET.
    if (test === "extract" && request.method !== "POST") return refuse(405, "test=extract calls the model: use POST");
    const session = query.get("session");
    const agent = session ? ctx.agents.list().find(({ id }) => id === session) : ctx.agents.roots().at(-1);
    if (!agent) return refuse(404, "no such session is open");
    return [200, await selfTest(ctx, config, { agent, engine: engineOf(agent), mode, signal })];
  });
}

/**
 * @param {Context} ctx
 * @param {string} name
 * @param {(request: IncomingMessage, signal: AbortSignal) => Promise<Answer>} answer
 */
function serve(ctx, name, answer) {
  ctx.effect(() =>
    ctx.webServer.register({
      kind: "exact",
      path: `/compaction-continuum/${name}`,
      async handler(request, response) {
        const gone = new AbortController();
        response.on("close", () => gone.abort());
        const [status, body] = isLocal(request)
          ? await answer(request, gone.signal)
          : refuse(403, "only same-origin requests on loopback are answered");
        response.writeHead(status, { "content-type": "application/json", "cache-control": "no-store" });
        response.end(JSON.stringify(body, null, 2) + "\n");
      },
    }),
  );
}

/**
 * Reports whether a request comes from this machine, and not from a web page of
 * another origin. The Host header gives away a page whose name was rebound to
 * loopback.
 *
 * @param {Pick<IncomingMessage, "headers"> & {socket: {remoteAddress?: string}}} request
 */
export function isLocal({ socket, headers }) {
  const { host = "", origin, "sec-fetch-site": site = "none" } = headers;
  return (
    /^(::1$|(::ffff:)?127\.)/.test(socket.remoteAddress ?? "") &&
    /^(localhost|127(\.\d+){3}|\[::1\])(:\d+)?$/i.test(host) &&
    (origin === undefined || origin === `http://${host}`) &&
    (site === "none" || site === "same-origin")
  );
}

/**
 * @param {number} status
 * @param {string} error
 * @returns {Answer}
 */
function refuse(status, error) {
  return [status, { ok: false, error }];
}
