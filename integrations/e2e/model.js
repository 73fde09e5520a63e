// A scripted model on loopback, with a prefix cache.

import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { apiOf } from "./wire.js";

export const hostSummary = "Prose from the host's own summariser.";

/** Returns the text of a chat message. */
export function textOf({ content }) {
  return typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("");
}

export class Model {
  /**
   * Replies to the agent's next requests: {text}, {call, args}, {status, error} or {hang: true}.
   * A reply waits for its function `meanwhile`, if it has one.
   */
  script = [];
  /** The reply to extraction calls. */
  extraction = { text: "{}" };
  /** Every request, as {purpose, body, tokens, usage}. */
  requests = [];

  #prompts = [];
  #server = createServer((request, response) => this.#serve(request, response));

  static async start() {
    const model = new Model();
    await once(model.#server.listen(0, "127.0.0.1"), "listening");
    model.url = `http://127.0.0.1:${model.#server.address().port}`;
    return model;
  }

  /** Variables that send whatever else a host would fetch to this server, which turns it down. */
  get fence() {
    return { HTTP_PROXY: this.url, HTTPS_PROXY: this.url, NO_PROXY: "127.0.0.1" };
  }

  stop() {
    this.#server.close().closeAllConnections();
  }

  /** Returns the requests with one of the purposes: agent, extraction, summary or title. */
  sent(...purposes) {
    return this.requests.filter(({ purpose }) => purposes.includes(purpose));
  }

  async #serve(request, response) {
    const api = request.method === "POST" && request.url.startsWith("/") && apiOf(request.url);
    if (!api) return response.writeHead(404).end();
    const body = await json(request);
    const record = { purpose: purposeOf(request, body), body };
    const id = this.requests.push(record);
    const reply = this.#replyTo(record.purpose);
    await reply.meanwhile?.();
    if (reply.hang) return;
    if (reply.error) {
      response.writeHead(reply.status, { "content-type": "application/json" });
      return response.end(JSON.stringify({ error: { message: reply.error, type: "invalid_request_error" } }));
    }
    record.tokens = this.#bill(api.parts(body), reply);
    const whole = api.whole(body, { ...reply, id }, record.tokens);
    record.usage = whole.usage;
    response.writeHead(200, { "content-type": body.stream ? "text/event-stream" : "application/json" });
    response.end(body.stream ? api.stream(whole).join("") : JSON.stringify(whole));
  }

  #replyTo(purpose) {
    if (purpose === "agent") return this.script.shift() ?? { text: "Noted." };
    return purpose === "extraction" ? this.extraction : { text: hostSummary };
  }

  #bill(prompt, reply) {
    const tokens = (text) => Math.ceil(text.length / 4);
    const parts = prompt.map((part) => JSON.stringify(part));
    const shared = Math.max(0, ...this.#prompts.map((earlier) => sharedLength(earlier, parts)));
    this.#prompts.push(parts);
    return {
      input: tokens(parts.join("")),
      cached: tokens(parts.slice(0, shared).join("")),
      output: tokens(JSON.stringify(reply)),
    };
  }
}

function purposeOf({ headers }, { tools, messages, input }) {
  if (input) return "agent"; // Codex declares its tools among the input.
  if (headers["x-deepseek-harness-compact"])
    return textOf(messages.at(-1)).includes('"atoms"') ? "extraction" : "summary";
  return tools?.length ? "agent" : "title";
}

function sharedLength(a, b) {
  const differs = b.findIndex((part, i) => part !== a[i]);
  return differs < 0 ? b.length : differs;
}
