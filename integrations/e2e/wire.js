// The three APIs that the mock model speaks. Each turns a scripted reply, {text} or
// {id, call, args}, and its {input, cached, output} tokens into a response.

/** Chat completions, with DeepSeek's usage. */
const chat = {
  parts: ({ tools = [], messages }) => [tools, ...messages],
  whole(body, reply, tokens) {
    const call = reply.call && {
      index: 0,
      id: `call_${reply.id}`,
      type: "function",
      function: { name: reply.call, arguments: JSON.stringify(reply.args) },
    };
    const message = { role: "assistant", ...(call ? { tool_calls: [call] } : { content: reply.text }) };
    const usage = {
      prompt_tokens: tokens.input,
      prompt_cache_hit_tokens: tokens.cached,
      prompt_cache_miss_tokens: tokens.input - tokens.cached,
      completion_tokens: tokens.output,
    };
    const choice = { index: 0, message, finish_reason: call ? "tool_calls" : "stop" };
    return { id: `chat_${reply.id}`, model: body.model, choices: [choice], usage };
  },
  stream({ choices: [{ message, finish_reason }], usage, ...head }) {
    const chunks = [
      { ...head, choices: [{ index: 0, delta: message }] },
      { ...head, choices: [{ index: 0, delta: {}, finish_reason }], usage },
    ];
    return [...chunks.map((chunk) => JSON.stringify(chunk)), "[DONE]"].map((data) => `data: ${data}\n\n`);
  },
};

/** OpenAI's Responses. A call whose args are a string is one of a custom tool. */
const responses = {
  parts: ({ tools = [], input }) => [tools, ...input],
  whole(_, { id, text, call, args }, tokens) {
    let item = { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text }] };
    if (typeof args === "string") {
      item = { type: "custom_tool_call", id: `ctc_${id}`, call_id: `call_${id}`, name: call, input: args };
    } else if (call) {
      item = { type: "function_call", id: `fc_${id}`, call_id: `call_${id}`, name: call };
      item.arguments = JSON.stringify(args);
    }
    const usage = {
      input_tokens: tokens.input,
      input_tokens_details: { cached_tokens: tokens.cached },
      output_tokens: tokens.output,
      total_tokens: tokens.input + tokens.output,
    };
    return { id: `resp_${id}`, output: [item], usage };
  },
  stream: (response) =>
    events(
      { type: "response.created", response: { id: response.id } },
      { type: "response.output_item.done", output_index: 0, item: response.output[0] },
      { type: "response.completed", response },
    ),
};

/** Anthropic's messages. */
const anthropic = {
  parts: ({ tools = [], system = "", messages }) => [tools, system, ...messages],
  whole: ({ model }, { id, text, call, args }, tokens) => ({
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model,
    content: [call ? { type: "tool_use", id: `toolu_${id}`, name: call, input: args } : { type: "text", text }],
    stop_reason: call ? "tool_use" : "end_turn",
    usage: {
      input_tokens: tokens.input - tokens.cached,
      cache_read_input_tokens: tokens.cached,
      output_tokens: tokens.output,
    },
  }),
  stream({ content: [block], stop_reason, ...message }) {
    const [empty, delta] =
      block.type === "text"
        ? [{ text: "" }, { type: "text_delta", text: block.text }]
        : [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }];
    return events(
      { type: "message_start", message: { ...message, content: [], stop_reason: null } },
      { type: "content_block_start", index: 0, content_block: { ...block, ...empty } },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason }, usage: message.usage },
      { type: "message_stop" },
    );
  },
};

function events(...list) {
  return list.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
}

/** Returns the API that a URL's path belongs to, if any. */
export function apiOf(url) {
  return { completions: chat, responses, messages: anthropic }[url.split("?")[0].split("/").at(-1)];
}
