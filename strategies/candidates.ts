import type { StrategySpec } from './catalogue.ts';

export interface Candidate {
  name: string;
  strategies: StrategySpec[];
}

function varied(strategy: string, settings: Record<string, number>[]): Candidate[] {
  return settings.map((given) => ({
    name: [strategy, ...Object.values(given)].join('-'),
    strategies: [{ [strategy]: given }],
  }));
}

/**
 * What `tune` tries: each family from tight to loose, in sizes that suit the room there is.
 * Those that summarise need a real model, since the offline reader's summaries prove nothing.
 */
export function candidates({
  room,
  summarisers,
}: {
  room: number;
  summarisers: boolean;
}): Candidate[] {
  const sizes = [0.2, 0.4, 0.75].map((share) =>
    Math.max(1000, Math.round((Math.min(room, 80_000) * share) / 1000) * 1000),
  );
  const all = [
    ...varied('full_history', [{}]),
    ...varied('working_set', [
      ...[0.4, 0.55, 0.7].map((share) => ({ budget: room, share })),
      ...sizes.map((budget) => ({ budget })),
    ]),
    ...varied('hybrid', [{ budget: room }, ...sizes.map((budget) => ({ budget }))]),
    ...varied(
      'sliding_window',
      [10, 20, 40].map((messages) => ({ messages })),
    ),
    ...varied(
      'turn_window',
      [3, 6].map((turns) => ({ turns })),
    ),
    ...varied('selective_deletion', [{ keep: 10 }]),
    ...varied(
      'clear_tool_outputs',
      sizes.map((trigger) => ({ trigger, keep: 3 })),
    ),
    ...varied(
      'stable_cap',
      [500, 2000, 10_000].map((tokens) => ({ tokens })),
    ),
    ...varied('history_retrieval', [{ matches: 3 }]),
    ...(summarisers
      ? varied(
          'prefix_compaction',
          sizes.map((trigger) => ({ trigger, keep: 10 })),
        )
      : []),
  ];
  return [...new Map(all.map((candidate) => [candidate.name, candidate])).values()];
}
