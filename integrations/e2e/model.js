// A scripted chat-completions server on loopback, with a prefix cache.

import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export const hostSummary = "Prose from the host's own summariser.";

/** Returns the text of a chat message. */
export function textOf({ content }) {
  return typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("");
}

export class Model {
  /** Replies to the agent's next requests: {text}, {call, args}, {status, error} or {hang: true}. */
  script = [];
  /** The reply to extraction calls. */
  extraction = { text: "{}" };
  /** Every request, as {purpose, body, usage}. */
  requests = [];

  #prompts = [];
  #server = createServer((request, response) => this.#serve(request, response));

  static async start() {
    const model = new Model();
    await once(model.#server.listen(0, "127.0.0.1"), "listening");
    model.url = `http://127.0.0.1:${model.#server.address().port}`;
    return model;
  }

  stop() {
    this.#server.close().closeAllConnections();
  }

  /** Returns the requests with one of the purposes: agent, extraction, summary or title. */
  sent(...purposes) {
    return this.requests.filter(({ purpose }) => purposes.includes(purpose));
  }

  async #serve(request, response) {
    if (!request.url.endsWith("/chat/completions")) return response.writeHead(404).end();
    const body = await json(request);
    const record = { purpose: purposeOf(request, body), body };
    this.requests.push(record);
    const reply = this.#replyTo(record.purpose);
    if (reply.hang) return;
    if (reply.error) {
      response.writeHead(reply.status, { "content-type": "application/json" });
      return response.end(JSON.stringify({ error: { message: reply.error, type: "invalid_request_error" } }));
    }

    const call = reply.call && {
      index: 0,
      id: `call_${this.requests.length}`,
      type: "function",
      function: { name: reply.call, arguments: JSON.stringify(reply.args) },
    };
    const delta = { role: "assistant", ...(call ? { tool_calls: [call] } : { content: reply.text }) };
    record.usage = this.#bill(body, delta);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const chunk of [
      { choices: [{ index: 0, delta }] },
      { choices: [{ index: 0, delta: {}, finish_reason: call ? "tool_calls" : "stop" }], usage: record.usage },
    ]) {
      response.write(`data: ${JSON.stringify({ id: "mock", model: body.model, ...chunk })}\n\n`);
    }
    response.end("data: [DONE]\n\n");
  }

  #replyTo(purpose) {
    if (purpose === "agent") return this.script.shift() ?? { text: "Noted." };
    return purpose === "extraction" ? this.extraction : { text: hostSummary };
  }

  #bill({ tools = [], messages }, delta) {
    const tokens = (text) => Math.ceil(text.length / 4);
    const parts = [tools, ...messages].map((part) => JSON.stringify(part));
    const shared = Math.max(0, ...this.#prompts.map((earlier) => sharedLength(earlier, parts)));
    this.#prompts.push(parts);
    const [all, hit] = [tokens(parts.join("")), tokens(parts.slice(0, shared).join(""))];
    return {
      prompt_tokens: all,
      prompt_cache_hit_tokens: hit,
      prompt_cache_miss_tokens: all - hit,
      completion_tokens: tokens(JSON.stringify(delta)),
    };
  }
}

function purposeOf({ headers }, { tools, messages }) {
  if (headers["x-deepseek-harness-compact"])
    return textOf(messages.at(-1)).includes('"atoms"') ? "extraction" : "summary";
  return tools?.length ? "agent" : "title";
}

function sharedLength(a, b) {
  const differs = b.findIndex((part, i) => part !== a[i]);
  return differs < 0 ? b.length : differs;
}
