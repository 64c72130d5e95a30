import { type Cell, headlineOf, isScored, measure, type SavedRun } from '../saved-run.ts';
import { type Difference, differenceOf } from './paired.ts';
import { mean } from './rate.ts';

/** A preset's headline less a reference's, on the probes that both have a result for. An unknown counts as a miss. */
export function compare(
  { cells, manifest }: SavedRun,
  preset: string,
  reference: string,
): Difference | null {
  const byProbe = (name: string): Map<string, Cell[]> =>
    Map.groupBy(
      cells.filter((cell) => cell.preset === name && isScored(cell)),
      ({ session, probe }) => JSON.stringify([session, probe.id]),
    );
  const result = (trials: Cell[]): number =>
    mean(trials.map((cell) => measure(cell, headlineOf(manifest)) ?? 0));
  const references = byProbe(reference);
  const changes = [...byProbe(preset)].flatMap(([key, trials]) => {
    const { session, cluster, probe } = trials[0] as Cell;
    const other = references.get(key);
    return other
      ? [{ session, cluster, probe: probe.id, change: result(trials) - result(other) }]
      : [];
  });
  return differenceOf(changes);
}
