// What a user of the runtime sees. `export` ships this file as it is, so it imports nothing.

/** A message in the OpenAI chat shape. Any other field or part is passed on untouched. */
export interface ChatMessage {
  role: string;
  content?: unknown;
}

/** Writes the summaries. It gives the reply's text, and rejects where there is none or it was cut off. */
export type Complete = (
  // biome-ignore lint/suspicious/noExplicitAny: any client's own type for OpenAI chat messages must fit
  messages: any[],
  /** `model` is the preset's `model` setting, as it was written. Without one, use the agent's. */
  options: { maxTokens?: number; withTools?: boolean; model?: string },
) => Promise<string>;

export interface ContextOptions {
  /** In tokens. Default: the model's, or else 1,000,000. */
  window?: number;
  /** Tokens of the window to leave for the reply. */
  reserve?: number;
  /** The model's id, which sets how tokens count, the window and the prices. Summaries need `complete`. */
  model?: string | { id?: string; complete?: Complete };
  /** A model's id, or a price sheet. `working_set` and `hybrid` time their edits by them. Default: the model's. */
  prices?: string | { rates: object; cache: object };
  /** The tokens of a text, in place of the built-in count. */
  countTokens?: (text: string) => number;
  /** An earlier `context.state` of this conversation. */
  state?: unknown;
  /** Gets the report of every call. */
  onReport?: (report: Report) => void;
}

/** What one call changed since the one before. */
export interface Report {
  /** The size of the request, tool schemas included. */
  tokens: number;
  /** Indexes in the history of the messages that left the request. */
  dropped: number[];
  /** The same, for those whose text was cut, cleared or rewritten. */
  shortened: number[];
  /** Earlier text that was put back. */
  broughtBackTokens: number;
  /** The index in the request from which the prompt cache cannot be read. Null where it only grew. */
  cacheBrokenAt: number | null;
  /** Why the preset began again from the whole history. */
  restarted: 'edited' | 'rewound' | 'other_preset' | null;
  warnings: string[];
}

export interface ToolDefinition {
  type: 'function';
  function: { name: string; description?: string; parameters?: Record<string, unknown> };
}

/** One conversation under one preset. */
export interface Context {
  /** Takes the whole history, and gives what to send. The schemas in `tools` take room in the window. */
  prepare<Message extends ChatMessage>(
    history: readonly Message[],
    request?: { tools?: readonly object[] },
  ): Promise<{ messages: Message[]; report: Report }>;
  /** Plain JSON, from which a new context carries on. */
  readonly state: object;
  /** The preset's own tools, which the model must be offered. */
  readonly tools: ToolDefinition[];
  /** Answers a call to one of them. Undefined for any other tool. */
  runTool(name: string, input: unknown): Promise<string | undefined>;
}

/** The body of a request to a vendor. */
export interface ChatRequest {
  model?: string;
  messages: readonly object[];
  tools?: readonly object[];
}

/** What fills a request, in tokens. */
export interface Breakdown {
  tools: number;
  system: number;
  /** The newest message, with the call that it answers. */
  latest: number;
  earlier: number;
}
