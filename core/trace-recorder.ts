import { type Message, sameMessage, sharedPrefix, type Tool, textOf } from './message.ts';
import { countMessage, countThinking, countTools } from './tokens.ts';
import type { Trace, TraceCall, TraceNode } from './trace.ts';

export interface RecordedCall extends Pick<TraceCall, 'purpose' | 'turn' | 'seconds'> {
  tools: readonly Tool[];
  messages: readonly Message[];
  reply: Message;
}

/** A request with its reply. `nodes` holds the node that they hang from, then one node a message. */
interface Path {
  messages: Message[];
  nodes: number[];
}

/** Builds a session's trace, call by call. A message must not be changed once it is recorded. */
export class TraceRecorder {
  readonly trace: Trace = { nodes: [], calls: [] };
  readonly #contentIds = new Map<string, number>();
  readonly #objectIds = new WeakMap<Message | Tool, number>();
  readonly #nodeIds = new Map<string, number>();
  readonly #lastPaths = new Map<TraceCall['purpose'], Path>();
  readonly #hiddenTokens: number;

  /** `hiddenTokens` is the o200k_base size of a system prompt that is billed but in no message. */
  constructor(hiddenTokens = 0) {
    this.#hiddenTokens = hiddenTokens;
  }

  record({ purpose, turn, seconds, tools, messages, reply }: RecordedCall): void {
    const toolIds = tools.map((tool) => this.#intern(tool, JSON.stringify));
    let root = this.#node(toolIds.join(), [null, 'tools', countTools(tools)]);
    if (this.#hiddenTokens > 0 && (purpose === 'agent' || this.#opensAsAgent(messages)))
      root = this.#node(`${root}>hidden`, [root, 'system', this.#hiddenTokens]);
    const last = this.#lastPaths.get(purpose);
    const path: Path = last?.nodes[0] === root ? last : { messages: [], nodes: [root] };
    const shared = sharedPrefix(path.messages, messages);
    path.nodes.length = shared + 1;
    path.messages = [...messages, reply];
    for (const message of path.messages.slice(shared)) {
      const parent = path.nodes.at(-1) as number;
      const key = `${parent}>${this.#intern(message, contentOf)}`;
      const node: TraceNode = [parent, message.role, countMessage(message)];
      const thinking = countThinking(message);
      if (thinking > 0) node[3] = thinking;
      path.nodes.push(this.#node(key, node));
    }
    this.#lastPaths.set(purpose, path);
    const [prompt, replyNode] = path.nodes.slice(-2) as [number, number];
    this.trace.calls.push({ purpose, turn, seconds, prompt, reply: replyNode });
  }

  /** A summary request that goes on from the conversation has the conversation's system prompt. */
  #opensAsAgent([opening]: readonly Message[]): boolean {
    const own = this.#lastPaths.get('agent')?.messages[0];
    return Boolean(opening && own && sameMessage(opening, own));
  }

  /** A number that is the same for equal content. */
  #intern<T extends Message | Tool>(item: T, toText: (item: T) => string): number {
    let id = this.#objectIds.get(item);
    if (id === undefined) {
      const text = toText(item);
      id = this.#contentIds.get(text) ?? this.#contentIds.size;
      this.#contentIds.set(text, id);
      this.#objectIds.set(item, id);
    }
    return id;
  }

  #node(key: string, node: TraceNode): number {
    let id = this.#nodeIds.get(key);
    if (id === undefined) {
      id = this.trace.nodes.push(node) - 1;
      this.#nodeIds.set(key, id);
    }
    return id;
  }
}

/** Equal for two messages exactly when `sameMessage` holds. */
function contentOf(message: Message): string {
  return `${message.role} ${JSON.stringify(message.tool_call_id)} ${textOf(message)}`;
}
