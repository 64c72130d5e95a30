import { isEmpty, type Message } from '../../core/message.ts';
import type { Entry, ImportLog } from './importer.ts';

const NO_RESULT = '[No result was recorded for this call.]';

/** `position` is where it stood before the repair. A placeholder has none. */
export type Repaired = Entry & { position?: number };

/** A message, the results that follow it, and the ids of its calls that still lack one. */
interface Group {
  head: Repaired;
  results: Repaired[];
  open: string[];
}

/** Makes a history valid, counting each change. Ids may repeat: a result takes the nearest call. */
export function repairHistory(entries: readonly Entry[], log: ImportLog): Repaired[] {
  const groups: Group[] = [];
  for (const [position, { message, source }] of entries.entries()) {
    if (message.role === 'tool') attach({ message, source, position }, groups, log);
    else if (isEmpty(message)) {
      log.count(message.opaque ? 'Messages with only thinking skipped' : 'Empty messages skipped');
    } else {
      const named = withCallIds(message, groups.length);
      const open = named.tool_calls?.map(({ id }) => id) ?? [];
      groups.push({ head: { message: named, source, position }, results: [], open });
    }
  }
  return groups.flatMap(({ head, results, open }) => {
    const placeholders = open.map((id): Entry => {
      log.count('Unanswered tool calls given a placeholder result');
      const { tag } = head.message;
      const message: Message = { role: 'tool', content: NO_RESULT, tool_call_id: id };
      return { message: tag ? { ...message, tag } : message, source: head.source };
    });
    return [head, ...results, ...placeholders];
  });
}

function withCallIds(message: Message, position: number): Message {
  if (!message.tool_calls) return message;
  const tool_calls = message.tool_calls.map((call, index) =>
    call.id.trim() ? call : { ...call, id: `call_${position}_${index}` },
  );
  return { ...message, tool_calls };
}

function attach({ message, ...place }: Repaired, groups: Group[], log: ImportLog): void {
  // A result without an id, as legacy function calls have, answers the call just before it.
  const id = message.tool_call_id?.trim() ? message.tool_call_id : groups.at(-1)?.open[0];
  const group = groups.findLast(({ open }) => id !== undefined && open.includes(id));
  if (id === undefined || !group) {
    log.count('Tool results without a call skipped');
    return;
  }
  if (group !== groups.at(-1)) log.count('Late tool results moved up to their call');
  group.open.splice(group.open.indexOf(id), 1);
  group.results.push({ message: { ...message, tool_call_id: id }, ...place });
}
