import jStat from 'jstat';

/** One cell's result, from 0 to 1. Null is unknown: it counts toward n, and widens the rate to a range. */
export interface Observation {
  session: string;
  /** Sessions of one cluster, such as forks of one parent, count as one. */
  cluster?: string;
  probe: string;
  value: number | null;
}

export interface Rate {
  /** Probes. The trials of one probe are averaged, since they are not independent. */
  n: number;
  sessions: number;
  value: number;
  /** The rate if every unknown were a success. Equal to `value` where all are known. */
  atMost: number;
  /** 95%, clustered by session. */
  interval: [number, number];
}

export const clusterOf = ({ session, cluster }: Pick<Observation, 'session' | 'cluster'>): string =>
  cluster ?? session;

export const sum = (values: readonly number[]): number =>
  values.reduce((total, value) => total + value, 0);
export const mean = (values: readonly number[]): number => sum(values) / values.length;

/** Never empty, so its first item can stand for what all share. */
export type Group<T> = [T, ...T[]];

export function groups<T>(items: readonly T[], key: (item: T) => string): Group<T>[] {
  return [...Map.groupBy(items, key).values()] as Group<T>[];
}

/**
 * The Korn–Graubard interval: Clopper–Pearson's, on the number of independent observations that
 * the clustered ones are worth. At 0% or 100% the data cannot tell that number, so a session is one,
 * and near them it can tell little, so the number grows only with the rarer outcome.
 */
function interval(clusters: number[][]): [number, number] {
  const count = clusters.length;
  if (count < 2) return [0, 1];
  const n = clusters.flat().length;
  const share = mean(clusters.flat());
  const squares = sum(clusters.map((values) => (sum(values) - share * values.length) ** 2));
  const variance = ((count / (count - 1)) * squares) / n ** 2;
  const fewSessions =
    (jStat.studentt.inv(0.975, n - 1) / jStat.studentt.inv(0.975, count - 1)) ** 2;
  const rarer = n * Math.min(share, 1 - share);
  const measured =
    rarer === 0 ? count : Math.min(n, (share * (1 - share)) / variance) * fewSessions;
  const worth = Math.min(measured, count * (1 + rarer / 4));
  const hits = share * worth;
  return [
    share === 0 ? 0 : jStat.beta.inv(0.025, hits, worth - hits + 1),
    share === 1 ? 1 : jStat.beta.inv(0.975, hits + 1, worth - hits),
  ];
}

export function rateOf(observations: readonly Observation[]): Rate | null {
  if (observations.length === 0) return null;
  const clusters = (unknown: number): number[][] =>
    groups(observations, clusterOf).map((cells) =>
      groups(cells, ({ session, probe }) => `${session}\n${probe}`).map((trials) =>
        mean(trials.map(({ value }) => value ?? unknown)),
      ),
    );
  const [least, most] = [clusters(0), clusters(1)];
  return {
    n: least.flat().length,
    sessions: least.length,
    value: mean(least.flat()),
    atMost: mean(most.flat()),
    interval: [interval(least)[0], interval(most)[1]],
  };
}
