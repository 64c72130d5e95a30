import { lostBy } from '../../assertions/score.ts';
import { type Cell, headlineOf, isScored, measure, type SavedRun } from '../saved-run.ts';

/** Why a cell is not what the dataset's author, or its own request, would lead one to expect. */
function surpriseIn(cell: Cell, metric: 'kept' | 'recall'): string | undefined {
  const result = measure(cell, metric);
  const predicted = cell.probe.predictions?.[cell.preset];
  const cause = lostBy(cell, cell.score.recall);
  if (predicted === true && result === 0) return `expected to pass, and failed (${cause})`;
  if (predicted === false && result === 1) {
    return `expected to fail, and passed (${cell.kept ? 'the fact was in the request' : 'without the fact in the request'})`;
  }
  if (metric === 'kept') return undefined;
  if (cell.kept === true && result === 0)
    return 'the fact was in the request, and the answer missed it';
  if (cell.kept === false && !cell.retrieved && result === 1)
    return 'answered rightly without the fact in the request: reworded, or guessed';
  return undefined;
}

export function surprisesOf({ manifest, cells }: SavedRun): { cell: Cell; why: string }[] {
  return cells.filter(isScored).flatMap((cell) => {
    const why = surpriseIn(cell, headlineOf(manifest));
    return why ? [{ cell, why }] : [];
  });
}
