import { intervalText, rateText, whole } from '../format.ts';
import type { Summary } from '../summary.ts';

/** The single-turn questions, as rows of text under a header. Presets with the same figures share a row. */
export function questionRows({ presets, languageModel }: Summary): string[][] {
  const rows = presets.flatMap(({ name, questions: found }) => {
    if (!found) return [];
    const answers = languageModel ? [rateText(found.cited), rateText(found.correct)] : [];
    const ranks = [
      rateText(found.hit),
      intervalText(found.hit),
      whole(found.hit?.n ?? 0),
      found.meanReciprocalRank?.toFixed(2) ?? '-',
    ];
    return [[name, ...ranks, ...answers, found.meanToolCalls.toFixed(1)]];
  });
  if (rows.length === 0) return [];
  const alike = rows.length > 1 && new Set(rows.map((row) => row.slice(1).join())).size === 1;
  const header = [
    'questions',
    'source found',
    '95% CI',
    'n',
    'MRR',
    ...(languageModel ? ['cited', 'correct'] : []),
    'tool calls',
  ];
  return [header, ...(alike ? [['every preset', ...(rows[0] ?? []).slice(1)]] : rows)];
}

export function liveRows({ presets }: Summary): string[][] {
  const rows = presets.flatMap(({ name, live }) =>
    live ? [[name, ...[live.turns, live.toolCalls, live.repeatedFetches].map(whole)]] : [],
  );
  return rows.length > 0
    ? [['live sessions', 'turns', 'tool calls', 'repeated fetches'], ...rows]
    : [];
}
