import { counted } from '../../core/counted.ts';
import type { Bundle, Replay } from '../../core/records/bundle.ts';
import type { Overflow } from '../../core/records/overflow.ts';
import { percent, whole } from '../format.ts';
import { isScored, type SavedRun } from '../saved-run.ts';
import { groups } from '../stats/rate.ts';
import type { Summary } from '../summary.ts';

const SHOWN_A_PRESET = 2;
const PARTS: Record<keyof Overflow['parts'], string> = {
  tool: 'tool results',
  assistant: 'assistant messages',
  user: 'user messages',
  system: 'the system prompt',
  schemas: 'tool schemas',
  unlogged: 'the prompt and schemas that the log omits',
};

/** The parts of the request, largest first. */
export function fillText({ parts, tokens, largest }: Overflow): string {
  const shares = (Object.keys(PARTS) as (keyof typeof PARTS)[])
    .filter((part) => parts[part] > 0)
    .sort((a, b) => parts[b] - parts[a])
    .map((part) => `${PARTS[part]} ${whole(parts[part])} (${percent(parts[part] / tokens)})`);
  const one = largest ? ` The largest message (${largest.role}) is ${whole(largest.tokens)}.` : '';
  return `${shares.join(', ')}.${one}`;
}

export const excessText = ({ tokens, limit }: Overflow): string =>
  `${whole(tokens)} tokens, which is ${whole(tokens - limit)} over the limit of ${whole(limit)}`;

const trialOf = ({ preset, session, trial }: Bundle | Replay): string =>
  JSON.stringify([preset, session, trial]);

/** Each request that was too large: a session's own call, or a probe's where the session went on. */
function overflowsOf({ replays, cells }: SavedRun): (Bundle | Replay)[] {
  const records = [...replays, ...cells].filter(({ status }) => status === 'overflow');
  // The probes after a session's overflow repeat its fault.
  return groups(records, (record) => trialOf(record) + record.fault).map(([first]) => first);
}

const shownOf = (run: SavedRun): (Bundle | Replay)[] =>
  groups(overflowsOf(run), ({ preset }) => preset).flatMap((own) => own.slice(0, SHOWN_A_PRESET));

function lossText(record: Bundle | Replay, { cells }: SavedRun): string {
  const facts = cells.filter(
    (cell) => cell.fault === record.fault && isScored(cell) && trialOf(cell) === trialOf(record),
  );
  const misses = ('trace' in record && record.needs?.misses) || [];
  const calls = new Set(
    misses.filter(({ lostBy }) => lostBy === 'overflow').map(({ call }) => call),
  );
  const parts = [
    facts.length > 0 && counted(facts.length, 'fact'),
    calls.size > 0 && `${counted(calls.size, 'call')} with needs`,
  ];
  return parts.filter(Boolean).join(', ') || 'nothing';
}

function causeText(record: Bundle | Replay): string {
  const { overflow, fault } = record;
  if (!overflow) return `${fault}.`;
  const request = 'probe' in record ? `Probe ${record.probe.id}` : `Call ${whole(overflow.call)}`;
  return `${request} needed ${excessText(overflow)}. It held ${fillText(overflow)}`;
}

/** Each preset's first few: which request, how far over, what filled it, and what that lost. */
export const explainedOverflows = (run: SavedRun): { record: Bundle | Replay; text: string }[] =>
  shownOf(run).map((record) => ({
    record,
    text: `${causeText(record)} Counted as lost: ${lossText(record, run)}.`,
  }));

export function overflowNotes(run: SavedRun): string[] {
  const [all, shown] = [overflowsOf(run).length, shownOf(run).length];
  if (all === 0) return [];
  return [
    "A request over the window, or over the preset's own budget, stops its session, as a vendor would. Every later fact and need counts as lost, and the session has no cost, so that stopping never looks cheap.",
    ...(all > shown
      ? [`These are ${shown} of ${whole(all)}. report.html lists each, under "Every result".`]
      : []),
  ];
}

/** So that a rate is never read as what a preset dropped, where it stopped instead. */
export function lostToOverflow({ cells }: SavedRun, { headline }: Summary): string[] {
  const counts = groups(cells.filter(isScored), ({ preset }) => preset).flatMap((own) => {
    const lost = own.filter(({ status }) => status === 'overflow').length;
    return lost > 0 ? `${whole(lost)} of ${whole(own.length)} for ${own[0].preset}` : [];
  });
  return counts.length > 0
    ? [`In ${headline}, a fact asked at or after an overflow counts as lost: ${counts.join(', ')}.`]
    : [];
}
