/** The prompts of a session's calls. The cost is null where the rates or the cache use are unknown. */
export interface InputBill {
  inputTokens: number;
  inputCostUsd: number | null;
}

/** A log's own calls, as we model them and as its vendor recorded them. */
export interface Bill {
  session: string;
  model: string | null;
  /** All that were billed, each once. */
  calls: number;
  compactions: number;
  /** The modelled requests follow the client's compactions. Otherwise they hold more than was billed. */
  followsEdits?: boolean;
  /** What the first call held beyond the log, in the tokens of the log's model. */
  unloggedTokens: number;
  /** The log starts mid-conversation, so the unlogged tokens count here but for no preset. */
  partial: boolean;
  /** How often the client broke its cache. */
  breaks?: number;
  /** The client writes to the 1-hour cache. */
  longCache?: boolean;
  modelled: InputBill;
  /** Each call at the price of its own model. */
  recorded: InputBill;
  /** The part of `recorded` that is not modelled, as it left nothing in the history. */
  other?: InputBill & { calls: number };
}
