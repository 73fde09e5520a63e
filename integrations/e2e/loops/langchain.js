// The application around the manual's recipe for LangChain.
/* global answer */

import { readFile } from "node:fs/promises";
import { HumanMessage, SystemMessage } from "@langchain/core/messages";
import { tool } from "@langchain/core/tools";
import { ChatOpenAI } from "@langchain/openai";
import { z } from "zod";

export const model = new ChatOpenAI({
  model: "mock",
  apiKey: "unused",
  configuration: { baseURL: process.env.MODEL_URL },
});
export const tools = {
  read: tool(({ path }) => readFile(path, "utf8"), { name: "read", schema: z.object({ path: z.string() }) }),
};

let history = [new SystemMessage("You look into slow exports.")];
for (const request of process.argv.slice(2)) history = await answer([...history, new HumanMessage(request)]);
