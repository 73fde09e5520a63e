// The application around the manual's recipe for the Vercel AI SDK.
/* global answer */

import { readFile } from "node:fs/promises";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { tool } from "ai";
import { z } from "zod";

export const model = createOpenAICompatible({ name: "mock", baseURL: process.env.MODEL_URL })("mock");
export const tools = {
  read: tool({ inputSchema: z.object({ path: z.string() }), execute: ({ path }) => readFile(path, "utf8") }),
};

let history = [];
for (const content of process.argv.slice(2)) history = await answer([...history, { role: "user", content }]);
