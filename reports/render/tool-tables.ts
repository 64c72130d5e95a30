import { intervalText, type Rows, rateText, rowsOf, whole } from '../format.ts';
import type { Summary } from '../summary.ts';

/** The single-turn questions, as rows of text under a header. Presets with the same figures share a row. */
export function questionRows({ presets, languageModel }: Summary): Rows {
  const asked = presets.flatMap(({ name, questions }) => (questions ? { name, ...questions } : []));
  const table = rowsOf(asked, {
    questions: ({ name }) => name,
    'source found': ({ hit }) => rateText(hit),
    '95% CI': ({ hit }) => intervalText(hit),
    n: ({ hit }) => whole(hit?.n ?? 0),
    MRR: ({ meanReciprocalRank }) => meanReciprocalRank?.toFixed(2) ?? '-',
    ...(languageModel && {
      cited: ({ cited }) => rateText(cited),
      correct: ({ correct }) => rateText(correct),
      'tool calls': ({ meanToolCalls }) => meanToolCalls.toFixed(1),
    }),
  });
  const [header = [], first = [], ...rest] = table;
  const alike =
    rest.length > 0 && rest.every((row) => row.slice(1).join() === first.slice(1).join());
  return alike ? [header, first.with(0, 'every preset')] : table;
}

export function liveRows({ presets }: Summary): Rows {
  const rows = presets.flatMap(({ name, live }) =>
    live ? [[name, ...[live.turns, live.toolCalls, live.repeatedFetches].map(whole)]] : [],
  );
  return rows.length > 0
    ? [['live sessions', 'turns', 'tool calls', 'repeated fetches'], ...rows]
    : [];
}
