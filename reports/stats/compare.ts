import { type Cell, headlineOf, isScored, measure, type SavedRun } from '../saved-run.ts';
import { type Difference, differenceOf } from './paired.ts';
import { groups, mean } from './rate.ts';

/** A preset's headline less a reference's, on the probes that both have a result for. An unknown counts as a miss. */
export function compare(
  { cells, manifest }: SavedRun,
  preset: string,
  reference: string,
): Difference | null {
  const key = ({ session, probe }: Cell): string => JSON.stringify([session, probe.id]);
  const byProbe = (name: string): Cell[][] =>
    groups(
      cells.filter((cell) => cell.preset === name && isScored(cell)),
      key,
    );
  const result = (trials: Cell[]): number =>
    mean(trials.map((cell) => measure(cell, headlineOf(manifest)) ?? 0));
  const references = new Map(
    byProbe(reference).map((trials) => [key(trials[0] as Cell), result(trials)]),
  );
  const changes = byProbe(preset).flatMap((trials) => {
    const first = trials[0] as Cell;
    const other = references.get(key(first));
    return other === undefined
      ? []
      : [{ session: first.session, probe: first.probe.id, change: result(trials) - other }];
  });
  return differenceOf(changes);
}
