import { counted } from '../core/counted.ts';
import type { Session } from '../core/dataset.ts';
import { LARGE_WINDOW, STANDARD_WINDOWS } from '../core/pricing/price-table.ts';
import { findSheet, type PriceSheet } from '../core/pricing/prices.ts';
import { someOf } from '../datasets/values.ts';
import { whole } from '../reports/format.ts';
import type { Settings } from './settings.ts';

const UNNAMED = 'no named model';

/** What an offline run takes from its logs, for the settings that were left unset. */
export interface LogDefaults {
  /** The sheet of the model that made most of the calls. */
  sheet?: PriceSheet;
  window?: number;
  /** How that window is counted. */
  scale?: PriceSheet['scale'];
  note?: string;
}

/** How many calls each model made, most first, and the largest prompt that any was billed for. */
function callsIn(sessions: readonly Session[]): { models: [string, number][]; largest: number } {
  const counts = new Map<string, number>();
  let largest = 0;
  for (const { messages, recorded } of sessions) {
    for (const { role, usage, model = recorded?.model } of messages) {
      if (role !== 'assistant') continue;
      const id = model ? (findSheet(model)?.id ?? model) : UNNAMED;
      counts.set(id, (counts.get(id) ?? 0) + 1);
      largest = Math.max(largest, usage?.input ?? 0);
    }
  }
  // Ties go by name, so that the order of the files does not decide.
  const models = [...counts].sort(([a, first], [b, second]) => second - first || (a < b ? -1 : 1));
  return { models, largest };
}

function windowOf(sheet: PriceSheet, largest: number): { window: number; words: string } {
  const own = STANDARD_WINDOWS.get(sheet.id) ?? sheet.window ?? LARGE_WINDOW;
  if (largest <= own) return { window: own, words: `its window, ${whole(own)} of its tokens` };
  const window = Math.max(LARGE_WINDOW, largest);
  const why = `a recorded prompt of ${whole(largest)} exceeds its usual ${whole(own)}`;
  return { window, words: `a window of ${whole(window)} of its tokens, since ${why}` };
}

export function logDefaults(
  sessions: readonly Session[],
  given: Pick<Settings, 'prices' | 'window'>,
): LogDefaults {
  const { models, largest } = callsIn(sessions);
  const [[id, calls] = [UNNAMED, 0], ...others] = models;
  const unset = (['prices', 'window'] as const).filter((name) => !given[name]);
  if (unset.length === 0) return {};
  const flags = unset.map((name) => `--${name}`).join(' and ');
  const all = models.reduce((sum, [, count]) => sum + count, 0);
  const rest = someOf(
    others.map(([name]) => name),
    3,
  );
  const who =
    others.length > 0
      ? `${whole(calls)} of the ${counted(all, 'logged call')} are of ${id} (the rest: ${rest})`
      : `The logged calls are of ${id}`;
  const sheet = findSheet(id);
  if (!sheet) {
    const lack = id === UNNAMED ? '' : ', which has no price sheet';
    return {
      note: `${who}${lack}, so nothing is taken from the log. Set ${flags} to match your agent.`,
    };
  }
  const { window, words } = windowOf(sheet, largest);
  const taken = [...(given.prices ? [] : ['its prices']), ...(given.window ? [] : [words])];
  const scope = others.length > 0 ? 'every session takes' : 'the run takes';
  const note = `${who}, so ${scope} ${taken.join(' and ')}. Set ${flags} to choose otherwise.`;
  return { sheet, ...(!given.window && { window, scale: sheet.scale }), note };
}

/** Offline, a window that is given counts o200k_base tokens, while sessions.csv counts each sheet's. */
export function unitNotes(prices: readonly PriceSheet[]): string[] {
  const sheet = prices.find(({ scale }) => scale.factor > 1);
  if (!sheet) return [];
  return [
    `--window counts o200k_base tokens. ${sheet.id} counts more for the same text, so its peak_context in sessions.csv can exceed the window.`,
  ];
}
