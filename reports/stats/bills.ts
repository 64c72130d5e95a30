import { counted } from '../../core/counted.ts';
import type { Bill } from '../../core/records/bill.ts';
import { dollars, whole } from '../format.ts';
import { plain, section, table } from '../render/markdown.ts';
import { sum } from './rate.ts';

const MOST_ROWS = 100;
const FEW_BILLS = 3;

/** How far the modelled figure is above the recorded one, as a share of it, on the calls that both cover. */
function errorsOf({ modelled, recorded, other }: Bill): {
  tokens: number;
  cost: number | null;
} {
  const ours = modelled.inputCostUsd;
  const theirs = recorded.inputCostUsd && recorded.inputCostUsd - (other?.inputCostUsd ?? 0);
  return {
    tokens: modelled.inputTokens / (recorded.inputTokens - (other?.inputTokens ?? 0)) - 1 || 0,
    cost: ours !== null && theirs ? ours / theirs - 1 : null,
  };
}

export function signed(share: number | null): string {
  return share === null ? '-' : `${share < 0 ? '-' : '+'}${Math.abs(share * 100).toFixed(1)}%`;
}

export function median(values: readonly number[]): number | null {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1);
  return middle.length > 0 ? sum(middle) / middle.length : null;
}

const money = (usd: number | null): string => (usd === null ? 'unknown' : dollars(usd));
const modelOf = ({ model }: Bill): string => model ?? 'an unnamed model';

/** False where the model has the whole history, and the log was billed for a compacted one. */
export const isComparable = ({ compactions, followsEdits = false }: Bill): boolean =>
  compactions === 0 || followsEdits;

/** The errors in tokens and in cost. */
function errorTexts(bill: Bill): string[] {
  const { tokens, cost } = errorsOf(bill);
  return isComparable(bill) ? [signed(tokens), signed(cost)] : ['-', '-'];
}

function comparison(bill: Bill): string {
  const { session, calls, compactions, modelled, recorded, other } = bill;
  const [tokens, cost] = errorTexts(bill).map((text) => (text === '-' ? '' : ` (${text})`));
  const caveat = ` The log has ${counted(compactions, 'compaction')}, so it was billed for less than is modelled.`;
  return (
    `${session}, as its client sent it, ${counted(calls, 'call')} on ${modelOf(bill)}: ` +
    `input tokens ${whole(modelled.inputTokens)} modelled, ${whole(recorded.inputTokens)} recorded${tokens}; ` +
    `input cost ${money(modelled.inputCostUsd)} modelled, ${money(recorded.inputCostUsd)} recorded${cost}.` +
    (other
      ? ` The errors leave out ${counted(other.calls, 'call')} outside the history, of ${whole(other.inputTokens)} tokens.`
      : '') +
    (isComparable(bill) ? '' : caveat)
  );
}

/** The median absolute error, over the logs that can be compared. */
export function medianError(bills: readonly Bill[], of: 'tokens' | 'cost'): number | null {
  const errors = bills.filter(isComparable).flatMap((bill) => errorsOf(bill)[of] ?? []);
  return median(errors.map(Math.abs));
}

function overview(bills: readonly Bill[]): string {
  const compared = bills.filter(isComparable).length;
  const [tokens, cost] = [medianError(bills, 'tokens'), medianError(bills, 'cost')].map((error) =>
    error === null ? 'unknown' : `${(error * 100).toFixed(1)}%`,
  );
  const medians = ` On the ${whole(compared)} that can be compared, the median error is ${tokens} in input tokens and ${cost} in input cost.`;
  return `analysis.md shows modelled beside recorded for ${counted(bills.length, 'log')}.${compared > 0 ? medians : ''}`;
}

function sizeRange(bills: readonly Bill[]): string {
  const sizes = bills.map(({ unloggedTokens }) => unloggedTokens).sort((a, b) => a - b);
  return [...new Set([sizes[0] ?? 0, sizes.at(-1) ?? 0])].map(whole).join(' to ');
}

function learnedNotes(bills: readonly Bill[]): string[] {
  const hidden = bills.filter(({ partial, unloggedTokens }) => !partial && unloggedTokens > 0);
  const midway = bills.filter(({ partial }) => partial);
  const breaks = sum(bills.map(({ breaks = 0 }) => breaks));
  const long = bills.filter(({ longCache }) => longCache);
  const notes = [
    hidden.length > 0 &&
      `The first call of ${counted(hidden.length, 'log')} held ${sizeRange(hidden)} tokens that are not logged. They are taken for the system prompt and tool schemas, and count in the window and in every preset's cost.`,
    midway.length > 0 &&
      `Starting mid-conversation: ${counted(midway.length, 'log')}, with ${sizeRange(midway)} tokens of earlier history, system prompt and tool schemas not logged. The presets' windows and costs leave all of that out, and so are too low.`,
    breaks > 0 &&
      `The logs' clients broke their cache ${counted(breaks, 'time')}, with no pause or compaction to explain it. A replay breaks every preset's cache at the same calls.`,
    long.length > 0 &&
      `The client of ${counted(long.length, 'log')} wrote to the 1-hour cache. So does every preset in a replay, on prices that have one.`,
  ];
  return notes.filter((note) => note !== false);
}

/** For the closing table. */
export function billNotes(bills: readonly Bill[]): string[] {
  const compared = bills.length > FEW_BILLS ? [overview(bills)] : bills.map(comparison);
  return [...compared, ...learnedNotes(bills)];
}

/** For analysis.md. */
export function billSection(bills: readonly Bill[]): string {
  if (bills.length === 0) return '';
  const header = ['Log', 'Model', 'Calls', 'Compactions', 'Tokens modelled', 'recorded', 'error'];
  const rows = bills.slice(0, MOST_ROWS).map((bill) => {
    const { modelled, recorded } = bill;
    const [tokens = '', cost = ''] = errorTexts(bill);
    return [
      plain(bill.session),
      plain(modelOf(bill)),
      ...[bill.calls, bill.compactions, modelled.inputTokens, recorded.inputTokens].map(whole),
      tokens,
      ...[modelled, recorded].map(({ inputCostUsd }) => plain(money(inputCostUsd))),
      cost,
    ];
  });
  return section(
    'Modelled beside recorded',
    "Input tokens and input cost of what each client sent, on the log's own models. The modelled figures take the unlogged prefix, the cache's lifetime and the client's cache breaks from the log's usage, so they are no forecast. Calls outside the history, such as abandoned ones, are recorded, and left out of the errors. A compacted log has no error where what followed cannot be rebuilt.",
    table([...header, 'Cost modelled', 'recorded', 'error'], rows),
    bills.length > MOST_ROWS && `The other ${bills.length - MOST_ROWS} are in summary.json.`,
    ...learnedNotes(bills).map((note) => plain(note, 1000)),
  );
}
