// Prefixes end at whole messages, and DeepSeek's entries at unpublished intervals are left out: both
// understate hits after an edit. An assistant message is one Anthropic position, though text with calls
// is two. Thinking counts while its message stays, though a client may have to strip it after an edit.
import type { TraceCall, TraceNode } from '../records/trace.ts';
import type { CacheRules } from './price-sheet.ts';

/** A trace's node, in one vendor's tokens. */
export interface Position {
  parent: Position | undefined;
  kind: TraceNode[1];
  /** How many messages lead up to and include this one. */
  depth: number;
  /** The whole prefix that ends here. */
  tokens: number;
  /** The last of the opening system messages so far. */
  system: Position | undefined;
}

export interface CacheRequest {
  purpose: TraceCall['purpose'];
  seconds: number;
  prompt: Position;
  reply: Position;
  /** Only this many of the opening's tokens are in the cache. */
  intact?: number;
}

export interface CacheUse {
  cacheRead: number;
  /** Only where the vendor reports and bills writes. */
  cacheWrite: number;
}

/** Takes one session's requests in order. */
export type PromptCache = (request: CacheRequest) => CacheUse;

const UNCACHED: CacheUse = { cacheRead: 0, cacheWrite: 0 };

interface LookBack {
  count: number;
  kinds: readonly Position['kind'][];
}

// Anthropic checks 20 positions, the mark among them; OpenAI checks its mark and 20 earlier ends.
const ANTHROPIC_LOOK_BACK: LookBack = { count: 20, kinds: ['system', 'user', 'assistant', 'tool'] };
const OPENAI_LOOK_BACK: LookBack = { count: 21, kinds: ['user', 'tool'] };

/** An empty cache that follows a vendor's rules. */
export function promptCache(rules: CacheRules): PromptCache {
  let cache = vendorCache(rules);
  return (request) => {
    const { purpose, prompt, intact } = request;
    if (intact === undefined || rules.rule === 'none') return cache(request);
    // A summary written on the way loses its read too, but the agent's call starts the new cache.
    if (purpose === 'agent') cache = vendorCache(rules);
    const use = cache(request);
    const readable = purpose === 'agent' ? openingOf(prompt).tokens : use.cacheRead;
    const left = Math.min(intact, readable);
    const cacheRead = left < rules.minTokens ? 0 : left;
    return { cacheRead, cacheWrite: use.cacheWrite && use.cacheWrite + use.cacheRead - cacheRead };
  };
}

/** The end of the tool schemas and the system prompt. */
function openingOf(prompt: Position): Position {
  return prompt.system ?? ([...backFrom(prompt)].at(-1) as Position);
}

function vendorCache(rules: CacheRules): PromptCache {
  const store = new Store(rules);
  switch (rules.rule) {
    case 'anthropic':
      return anthropicCache(store);
    case 'openai':
      return openaiCache(store);
    case 'deepseek':
      return deepseekCache(store);
    case 'prefix':
      return prefixCache(store);
    case 'none':
      return () => UNCACHED;
  }
}

/** Positions, each with the time of its last use. */
class Store {
  readonly rules: CacheRules;
  readonly #lastUse = new Map<Position, number>();

  constructor(rules: CacheRules) {
    this.rules = rules;
  }

  /** Writes or renews an entry, unless it is too short. */
  keep(position: Position | undefined, seconds: number): void {
    if (position && position.tokens >= this.rules.minTokens) this.#lastUse.set(position, seconds);
  }

  /** The first of the positions that is stored and has not expired. */
  find(positions: Iterable<Position | undefined>, seconds: number): Position | undefined {
    for (const position of positions) {
      const lastUse = position && this.#lastUse.get(position);
      if (lastUse === undefined) continue;
      if (seconds - lastUse <= (this.rules.ttlSeconds ?? Infinity)) return position;
    }
    return undefined;
  }

  /** What a request is billed for, given its hit and, where writes are billed, its last mark. */
  use(hit: Position | undefined, mark?: Position): CacheUse {
    const { blockTokens = 1, minTokens, hitRate = 1 } = this.rules;
    const cacheRead = Math.round(
      Math.floor((hit?.tokens ?? 0) / blockTokens) * blockTokens * hitRate,
    );
    const isWritten = mark !== undefined && mark.tokens >= minTokens;
    return { cacheRead, cacheWrite: isWritten ? mark.tokens - cacheRead : 0 };
  }
}

/** The position and those before it, nearest first, as far as `limit` or else the root. */
function* backFrom(position: Position, limit?: Position): Generator<Position> {
  for (let at: Position | undefined = position; at; at = at.parent) {
    yield at;
    if (at === limit) return;
  }
}

/** The last `count` places where a message of these kinds ends. A run of tool results is one. */
function lastEnds(prompt: Position, lookBack: LookBack): Position[] {
  const ends: Position[] = [];
  let later: Position | undefined;
  for (const at of backFrom(prompt)) {
    if (ends.length === lookBack.count) break;
    const isInsideRun = at.kind === 'tool' && later?.kind === 'tool';
    if (!isInsideRun && lookBack.kinds.includes(at.kind)) ends.push(at);
    later = at;
  }
  return ends;
}

/** The longest prefix that the two share. */
function fork(first: Position, second: Position): Position | undefined {
  let a: Position | undefined = first;
  let b: Position | undefined = second;
  while (a && b && a !== b) {
    if (a.depth > b.depth) a = a.parent;
    else b = b.parent;
  }
  return a && b;
}

/** Our back end marks the end of the system prompt and the last block. */
function anthropicCache(store: Store): PromptCache {
  let conversation: Position | undefined;
  return ({ purpose, seconds, prompt }) => {
    if (purpose === 'agent') conversation = prompt;
    // A one-off prompt would never be read again, so it is sent without marks.
    else if (!conversation || fork(conversation, prompt) !== conversation) return UNCACHED;
    const hit = store.find([...lastEnds(prompt, ANTHROPIC_LOOK_BACK), prompt.system], seconds);
    for (const position of [hit, prompt.system, prompt]) store.keep(position, seconds);
    return store.use(hit, prompt);
  };
}

/** One implicit mark, after the last user message or tool result. OpenAI's guide has the opening system messages' end looked up too. */
function openaiCache(store: Store): PromptCache {
  return ({ seconds, prompt }) => {
    const ends = lastEnds(prompt, OPENAI_LOOK_BACK);
    const mark = ends[0];
    const hit = store.find([...ends, prompt.system], seconds);
    for (const position of [hit, prompt.system, mark]) store.keep(position, seconds);
    return store.use(hit, mark);
  };
}

/** Stores the end of each prompt and reply, and a prefix once a second request has shared it. */
function deepseekCache(store: Store): PromptCache {
  const seen = new Prefixes(new Store(store.rules));
  return ({ seconds, prompt, reply }) => {
    const shared = seen.visit({ prompt, end: reply, seconds });
    const hit = shared && store.find(backFrom(shared), seconds);
    for (const position of [hit, shared, prompt, reply]) store.keep(position, seconds);
    return store.use(hit);
  };
}

/** Reads the longest prefix that any recent prompt shared. */
function prefixCache(store: Store): PromptCache {
  const seen = new Prefixes(store);
  return ({ seconds, prompt }) => store.use(seen.visit({ prompt, end: prompt, seconds }));
}

/**
 * Every prefix of every recent request. A position on the latest request's path is given its time
 * only when a request leaves that path, so a call costs what it changed.
 */
class Prefixes {
  readonly #store: Store;
  #last: { end: Position; seconds: number } | undefined;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Finds the longest live prefix of `prompt`, then remembers everything up to `end`. */
  visit(request: { prompt: Position; end: Position; seconds: number }): Position | undefined {
    const { prompt, end, seconds } = request;
    const last = this.#last;
    this.#last = { end, seconds };
    if (!last) return undefined;
    const shared = fork(last.end, prompt);
    for (const position of backFrom(last.end, shared)) this.#store.keep(position, last.seconds);
    return this.#store.find(backFrom(prompt, shared), seconds);
  }
}
