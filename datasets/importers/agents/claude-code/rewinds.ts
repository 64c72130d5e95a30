import { fieldsOf } from '../../call-facts.ts';
import { isPrompt, isReply, isSet, type Line } from './records.ts';
import type { Response } from './responses.ts';

/**
 * The lines that the user rewound, or the client retried. Not every line off the path to the last
 * one is among them, since parallel calls, their results and hooks branch too: an abandoned branch
 * starts with a prompt or with a response of its own.
 */
export function abandonedOf(
  lines: readonly Line[],
  responses: ReadonlyMap<Line, Response>,
): Set<Line> {
  const parents = new Map<Line, Line | undefined>();
  const stale = staleLinksOf(lines, responses);
  let last: Line | undefined;
  for (const line of lines) {
    parents.set(line, stale.has(line) ? last : parentOf(line, last));
    if (isPrompt(line.record) || isReply(line.record)) last = line;
  }
  const path = new Set<Line | Response>();
  for (let line = last; line; line = parents.get(line)) path.add(responses.get(line) ?? line);

  const abandoned = new Set<Line>();
  for (const line of lines) {
    const response = responses.get(line);
    if (path.has(response ?? line) || line.misplaced) continue;
    const first = response?.lines[0] ?? line;
    const above = first === line ? parents.get(line) : first;
    const opens = response ? first === line : opensTurn(line);
    if (opens || (above && abandoned.has(above))) abandoned.add(line);
  }
  return abandoned;
}

/**
 * A link through bookkeeping may only seem to go back, as that can be logged late. It does where the
 * next call read from the cache all that the call before had sent, which no rewind allows.
 */
function staleLinksOf(lines: readonly Line[], responses: ReadonlyMap<Line, Response>): Set<Line> {
  const stale = new Set<Line>();
  let previous: Response | undefined;
  let suspects: Line[] = [];
  for (const line of lines) {
    const { parent, record } = line;
    const goesBack = parent && previous && parent.index < previous.lines[0].index;
    if (goesBack && record.parentUuid && record.parentUuid !== parent.record.uuid)
      suspects.push(line);
    const response = responses.get(line);
    if (!response?.usage || response === previous) continue;
    const { input = 0, output = 0, cacheRead = 0, cacheWrite = 0 } = previous?.usage ?? {};
    const reread = cacheWrite > 0 && (response.usage.cacheRead ?? 0) >= cacheRead + cacheWrite;
    if (reread && response.usage.input > input + output) for (const one of suspects) stale.add(one);
    suspects = [];
    previous = response;
  }
  return stale;
}

/** Where the link is lost, or a compaction cuts it, the line follows the `last` prompt or reply. */
function parentOf(line: Line, last: Line | undefined): Line | undefined {
  const { record, parent } = line;
  const { preservedSegment, preservedMessages } = fieldsOf(record.compactMetadata);
  if (parent) return preservedSegment || preservedMessages ? last : parent;
  const rewritesFirstPrompt =
    record.parentUuid === null &&
    opensTurn(line) &&
    last?.parent !== undefined &&
    last.record.sessionId === record.sessionId;
  return rewritesFirstPrompt ? undefined : last;
}

const LOCAL_COMMAND = /^<(command-name>|local-command-|bash-)/;

/** The client's notes are no turn. Nor are local commands, which branch from a note that they share. */
function opensTurn({ record }: Line): boolean {
  if (!isPrompt(record) || isSet(record.isMeta) || isSet(record.isCompactSummary)) return false;
  const { content } = fieldsOf(record.message);
  return typeof content !== 'string' || !LOCAL_COMMAND.test(content);
}
