import { join } from 'node:path';
import { writeAtomically } from '../core/files.ts';
import { resultsCsv, sessionsCsv } from './csv.ts';
import type { SavedRun } from './saved-run.ts';
import { sessionCosts } from './session-cost.ts';
import { type Summary, summarise } from './summary.ts';

export function writeReports(run: SavedRun, dir: string): Summary {
  const write = (name: string, text: string): void => writeAtomically(join(dir, name), text);
  const costs = sessionCosts(run.replays, run.manifest);
  const summary = summarise(run, costs);
  write('results.csv', resultsCsv(run.cells));
  write('sessions.csv', sessionsCsv(costs));
  write('summary.json', `${JSON.stringify(summary, null, 2)}\n`);
  return summary;
}
