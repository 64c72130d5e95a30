import { fingerprint } from '../../../core/io/files.ts';
import type { Conversation, ImportLog } from '../importer.ts';
import type { Call } from './call.ts';
import { conversationOf } from './join/history.ts';
import { type Line, sessionsOf } from './join/lines.ts';
import { linkNodes } from './join/link.ts';
import { nodesOf } from './join/node.ts';

const NOTES = {
  abandoned: 'Retried or abandoned calls left out of the history, and kept in the bill',
  compaction: 'Calls that wrote a summary left out of the history, and kept in the bill',
  other: 'Side calls, such as titles and guards, left out of the history, and kept in the bill',
};

/** Joins the calls of any container into conversations, each with its whole history. */
export function joinCalls(calls: readonly Call[], log: ImportLog): Conversation[] {
  const nodes = nodesOf(calls);
  linkNodes(nodes);
  const lines = sessionsOf(nodes);
  // A trace gives its conversations no ids, so each goes by its first call.
  const nameOf = ({ nodes: [{ order, call }] }: Line): string =>
    fingerprint([order, call.at, call.trace, call.request]).slice(0, 8);
  const names = new Map<Line | undefined, string>(lines.map((line) => [line, nameOf(line)]));
  const isSubAgent = ({ parent }: Line): boolean => names.has(parent);
  return [...lines.filter((line) => !isSubAgent(line)), ...lines.filter(isSubAgent)].map((line) => {
    const conversation = conversationOf(line);
    for (const { kind } of line.others)
      log.count(kind === 'abandoned' || kind === 'compaction' ? NOTES[kind] : NOTES.other);
    for (const { kind } of conversation.edits ?? []) {
      if (kind !== 'prompt')
        log.count('Trimmed or summarised requests recorded, and the whole history recovered');
    }
    if (isSubAgent(line)) log.count('Sub-agent conversations read as sessions of their own');
    return { ...conversation, lineage: { id: names.get(line), parent: names.get(line.parent) } };
  });
}
