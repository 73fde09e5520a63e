// Each import adds one of the host's services to Context.
import "@deepseek-ai/cordis-plugin-loader";
import "@deepseek-ai/dsh-agent-presets";
import "@deepseek-ai/dsh-commands";
import "@deepseek-ai/dsh-host-webserver";
import "@deepseek-ai/dsh-session-persistence";
import "@deepseek-ai/dsh-token-meter";
import "@deepseek-ai/dsh-tools";
import type { BasicCompactionConfig, BasicCompactionEngine } from "@deepseek-ai/dsh-compaction-basic";
import type { ContentBlock, ToolSchema } from "@deepseek-ai/dsh-llm";
import type { SessionEvent } from "@deepseek-ai/dsh-session";

export type { Agent } from "@deepseek-ai/dsh-agent";
export type { Context } from "@deepseek-ai/cordis";

export type Engine = BasicCompactionEngine;
export type Summarize = BasicCompactionEngine["summarize"];
export type Span = Parameters<Summarize>[0];
export type Summary = Awaited<ReturnType<Summarize>>;

/** The plugin's row. The binary checks it, and reads the keys not named here. */
export interface Config {
  binary?: string;
  timeoutMs?: number;
  mode?: string;
  statusCommands?: boolean;
  logDecisions?: boolean;
}

/** What the binary says of itself and of the configuration. */
export interface Description {
  version: string;
  settings: Record<string, unknown>;
  policy: BasicCompactionConfig;
  recall?: ToolSchema;
}

/** A checkpoint, ready for the host to publish. */
export interface Compiled {
  text: string;
  images: ContentBlock[];
  /** What the host logs beside the checkpoint. */
  record: { mode: string; source: string; publishedTokens: number; audit: Record<string, unknown> };
  /** One line for the host's log. */
  decision: string;
  /** How it fell short of the settings, for the user. */
  notice?: string;
}

/** What the plugin uses of `sessionPersistence` as it is from 0.1.5 on. */
export interface SessionStore {
  open(
    id: string,
    access: "read",
  ): Promise<{ read(): Promise<{ events: readonly SessionEvent[] }>; close(): Promise<void> }>;
}

/** The binary's request for a model call. */
export interface Extraction {
  instruction: string;
  maxTokens: number;
}
