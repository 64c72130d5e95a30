import { InputError, messageOf } from '../core/errors.ts';
import { isEmpty, type Message, PLACE, sameMessage, type ToolCall } from '../core/message.ts';
import { historyFault } from '../core/validity.ts';

/** What a strategy made of one of our messages. `to` is absent where it dropped it. */
export interface Edit {
  from: Message;
  to?: Message;
}

/** How a library holds messages. One of theirs may be several of ours, as results are, or none. */
export interface Dialect<Theirs> {
  /** New objects each time, which share nothing that the caller may change. */
  read(message: Theirs): Message[];
  /** A copy with the edits, one for each message that `read` gave. All else stays as it was. */
  edit(message: Theirs, edits: Edit[]): Theirs;
  create(message: Message, caller?: Message): Theirs;
  /** Absent where messages hold no reasoning that is signed for the text before it. */
  withoutReasoning?(message: Theirs): Theirs;
}

/** A history in our shape, and for each of ours the index of the message that it came from. */
export interface Reading {
  messages: Message[];
  sources: number[];
}

export function readHistory<Theirs>(history: readonly Theirs[], dialect: Dialect<Theirs>): Reading {
  const refuse = (place: string, cause: string, remedy: string): InputError =>
    new InputError({ place: `history${place}:`, cause: `${cause}.`, remedy });
  if (!Array.isArray(history))
    throw refuse('', 'this is not a list of messages', 'Pass the whole history so far.');
  const reading: Reading = { messages: [], sources: [] };
  for (let index = 0; index < history.length; index++) {
    try {
      for (const message of dialect.read(history[index])) {
        // Whether a vendor takes an empty message is the agent's concern, and no strategy's fault.
        if (isEmpty(message)) message.attached = 0;
        reading.messages.push(message);
        reading.sources.push(index);
      }
    } catch (error) {
      const remedy = 'Pass OpenAI chat messages to `prepare`, and others to their own adapter.';
      throw refuse(`[${index}]`, messageOf(error), remedy);
    }
  }
  const fault = historyFault(reading.messages);
  if (!fault) return reading;
  const place = `[${reading.sources[fault.messages[0] as number]}]`;
  throw refuse(place, fault.cause, 'Follow each call with its results, as the vendors require.');
}

/** Whether it is still that message, so that what we do not understand of it still belongs. */
function isEditOf(from: Message | undefined, to: Message): from is Message {
  if (from === to) return true;
  const isKnown = ({ id }: ToolCall): boolean => !!from?.tool_calls?.some((call) => call.id === id);
  const sameKind = from?.role === to.role && from.tool_call_id === to.tool_call_id;
  return sameKind && (to.tool_calls ?? []).every(isKnown);
}

/** Each of their calls, as the edit has it: left out, the same object, or rewritten. */
export function editCalls<Call>(
  { from, to }: Edit,
  rewrite: (call: Call, edited: ToolCall['function']) => Call,
): (call: Call) => Call[] {
  const [before, after] = [[...(from.tool_calls ?? [])], [...(to?.tool_calls ?? [])]];
  return (call) => {
    const { id, function: was } = before.shift() as ToolCall;
    const index = after.findIndex((other) => other.id === id);
    if (index < 0) return [];
    const { function: now } = after.splice(index, 1)[0] as ToolCall;
    return [now.name === was.name && now.arguments === was.arguments ? call : rewrite(call, now)];
  };
}

interface Origin<Theirs> extends Reading {
  history: readonly Theirs[];
  dialect: Dialect<Theirs>;
  /** The places of the replies that must go without their reasoning. */
  unbound?: ReadonlySet<number>;
}

/**
 * A request in the caller's shape, with the caller's own objects wherever nothing was changed.
 * `positions` has, for each of our messages, the index of theirs that holds it.
 */
export function writeRequest<Theirs>(
  request: readonly Message[],
  { history, messages, sources, dialect, unbound }: Origin<Theirs>,
): { written: Theirs[]; positions: number[] } {
  const written: Theirs[] = [];
  const positions: number[] = [];
  let caller: Message | undefined;
  while (positions.length < request.length) {
    const first = request[positions.length] as Message;
    const place = first[PLACE] ?? -1;
    if (first.tool_calls) caller = first;
    if (!isEditOf(messages[place], first)) {
      positions.push(written.push(dialect.create(first, caller)) - 1);
      continue;
    }
    const source = sources[place] as number;
    const given = history[source] as Theirs;
    // Nearly every message is one of theirs, untouched.
    const isAlone = sources[place - 1] !== source && sources[place + 1] === source + 1;
    if (isAlone && first === messages[place] && !unbound?.has(place)) {
      positions.push(written.push(given) - 1);
      continue;
    }
    const edits: Edit[] = [];
    let at = place;
    while (sources[at - 1] === source) at--;
    for (; sources[at] === source; at++) {
      const [from, next] = [messages[at] as Message, request[positions.length]];
      const to = next?.[PLACE] === at && isEditOf(from, next) ? next : undefined;
      if (to) positions.push(written.length);
      edits.push({ from, to });
    }
    const isWhole = edits.every(({ from, to }) => to && sameMessage(from, to));
    const edited = isWhole ? given : dialect.edit(given, edits);
    written.push((unbound?.has(place) && dialect.withoutReasoning?.(edited)) || edited);
    // Messages that hold none of ours, such as the approval of a call, go with the one before.
    const { from, to } = edits.at(-1) as Edit;
    if (to && from.tool_calls?.length === to.tool_calls?.length)
      for (let next = source + 1; next < (sources[at] ?? history.length); next++)
        written.push(history[next] as Theirs);
  }
  return { written, positions };
}
