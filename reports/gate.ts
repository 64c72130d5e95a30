import { lostBy } from '../assertions/score.ts';
import { type Baseline, baselineOf, checkComparable, gated, readBaseline } from './baseline.ts';
import { counted, wrap } from './format.ts';
import type { SavedRun } from './saved-run.ts';

export const EXIT = { healthy: 0, fault: 1, regression: 100 } as const;

/** Whether every cell and session has a result. Red cells and overflows are results. */
export function isHealthy({ manifest, cells, replays, missing }: SavedRun): boolean {
  return (
    manifest.finished &&
    missing === 0 &&
    [...cells, ...replays].every(({ status }) => status === 'ok' || status === 'overflow')
  );
}

interface Pair {
  preset: string;
  session: string;
  probe: string;
  /** Undefined where that side has no such cell. */
  before: number | null | undefined;
  after: number | null | undefined;
}

function pairsOf(before: Baseline['results'], after: Baseline['results']): Pair[] {
  const keys = (a: object = {}, b: object = {}): string[] => [
    ...new Set([...Object.keys(a), ...Object.keys(b)]),
  ];
  return keys(before, after).flatMap((preset) =>
    keys(before[preset], after[preset]).flatMap((session) => {
      const [old, now] = [before[preset]?.[session], after[preset]?.[session]];
      return keys(old, now).map((probe) => ({
        preset,
        session,
        probe,
        before: old?.[probe],
        after: now?.[probe],
      }));
    }),
  );
}

function causeOf({ preset, session, probe }: Pair, run: SavedRun): string {
  const own = run.cells.filter(
    (cell) => cell.preset === preset && cell.session === session && cell.probe.id === probe,
  );
  const missed = own.find((cell) => !gated(cell, run.manifest));
  return missed ? lostBy(missed, missed.score.recall) || 'its source was not found' : '';
}

/** Compares a run with a baseline, probe by probe. */
export function gate(run: SavedRun, path: string): { exitCode: number; text: string } {
  const baseline = readBaseline(path);
  checkComparable(baseline, run.manifest, path);
  const now = baselineOf(run);
  const pairs = pairsOf(baseline.results, now.results);
  const compared = pairs.filter(({ before, after }) => before !== undefined && after !== undefined);
  const lost = compared.filter(({ before, after }) => (after ?? 0) < (before ?? 0));
  const overflows = Object.entries(now.overflows).flatMap(([preset, sessions]) =>
    sessions
      .filter(
        (session) => baseline.results[preset] && !baseline.overflows[preset]?.includes(session),
      )
      .map((session) => `Gate: ${preset} now overflows in ${session}.`),
  );

  const lines = lost.map((pair) => {
    const line = `${pair.preset} lost ${pair.session}/${pair.probe} (${causeOf(pair, run)})`;
    return `  ${wrap(line, { width: 98, indent: '    ' })}`;
  });
  if (lost.length > 0)
    lines.unshift(`Gate: ${counted(lost.length, 'probe')} lost against ${path}.`);
  lines.push(...overflows);
  for (const [side, lacks] of [
    ['before', 'the baseline'],
    ['after', 'this run'],
  ] as const) {
    const absent = pairs.filter((pair) => pair[side] === undefined);
    const presets = [...new Set(absent.map(({ preset }) => preset))].join(', ');
    if (absent.length > 0)
      lines.push(
        wrap(
          `Gate: cannot compare ${counted(absent.length, 'cell')} of ${presets}, which ${lacks} lacks.`,
        ),
      );
  }
  if (!isHealthy(run)) lines.push('Gate: failed, because the run has errors or is incomplete.');
  if (lines.length === 0) {
    return {
      exitCode: EXIT.healthy,
      text: `Gate: passed. Nothing lost in ${counted(pairs.length, 'cell')} against ${path}.`,
    };
  }
  const regressed = isHealthy(run) && lost.length + overflows.length > 0;
  return { exitCode: regressed ? EXIT.regression : EXIT.fault, text: lines.join('\n') };
}
