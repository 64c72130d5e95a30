import { lostBy } from '../assertions/score.ts';
import { baselineOf, checkComparable, readBaseline } from './baseline.ts';
import { counted, wrap } from './format.ts';
import { headlineOf, measure, type SavedRun } from './saved-run.ts';

export const EXIT = { healthy: 0, fault: 1, regression: 100 } as const;

/** Whether every cell and session has a result. Red cells and overflows are results. */
export function isHealthy({ cells, replays, missing }: SavedRun): boolean {
  return (
    missing === 0 &&
    [...cells, ...replays].every(({ status }) => status === 'ok' || status === 'overflow')
  );
}

/** Compares a run with a baseline, probe by probe. */
export function gate(run: SavedRun, path: string): { exitCode: number; text: string } {
  const baseline = readBaseline(path);
  checkComparable(baseline, run.manifest, path);
  const now = baselineOf(run).results;
  const pairs = Object.entries(baseline.results).flatMap(([preset, sessions]) =>
    Object.entries(sessions).flatMap(([session, probes]) =>
      Object.entries(probes).map(([probe, before]) => ({
        preset,
        session,
        probe,
        before,
        after: now[preset]?.[session]?.[probe],
      })),
    ),
  );
  const absent = pairs.filter(({ after }) => after === undefined);
  const lost = pairs.filter(
    ({ before, after }) => after !== undefined && (after ?? 0) < (before ?? 0),
  );

  const lines = lost.map(({ preset, session, probe }) => {
    const cell = run.cells.find(
      (cell) =>
        cell.preset === preset &&
        cell.session === session &&
        cell.probe.id === probe &&
        !measure(cell, headlineOf(run.manifest)),
    );
    return `  ${wrap(`${preset} lost ${session}/${probe} (${cell && lostBy(cell, cell.score.recall)})`, { width: 98, indent: '    ' })}`;
  });
  if (lost.length > 0)
    lines.unshift(`Gate: ${counted(lost.length, 'probe')} lost against ${path}.`);
  if (absent.length > 0) {
    const presets = [...new Set(absent.map(({ preset }) => preset))].join(', ');
    lines.push(
      wrap(
        `Gate: this run has no result for ${counted(absent.length, 'cell')} of the baseline, in ${presets}.`,
      ),
    );
  }
  if (!isHealthy(run))
    return {
      exitCode: EXIT.fault,
      text: [...lines, 'Gate: failed, because the run has errors or is incomplete.'].join('\n'),
    };
  if (lines.length === 0)
    return {
      exitCode: EXIT.healthy,
      text: `Gate: passed. Nothing lost in ${counted(pairs.length, 'cell')} against ${path}.`,
    };
  return { exitCode: lost.length > 0 ? EXIT.regression : EXIT.fault, text: lines.join('\n') };
}
