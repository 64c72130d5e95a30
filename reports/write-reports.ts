import { join } from 'node:path';
import { fileName, writeAtomically } from '../core/io/files.ts';
import { analysis } from './render/analysis.ts';
import { missesCsv, resultsCsv, sessionsCsv, turnsCsv } from './render/csv.ts';
import type { SavedRun } from './saved-run.ts';
import { sessionCosts } from './stats/session-cost.ts';
import { type Summary, type SummaryOptions, summarise } from './summary.ts';

/** Each summary as it was written, named by preset, session, probe where it was for one, trial and number. */
function summaryFiles({ replays, cells, manifest }: SavedRun): [string, string][] {
  const author = manifest.model === 'reader' ? '.offline-reader' : '';
  return [...replays, ...cells].flatMap((record) => {
    const ids = [record.preset, record.session, ...('probe' in record ? [record.probe.id] : [])];
    const stem = `${ids.map(fileName).join('.')}.trial-${record.trial}`;
    return record.summaries.map(({ text }, index): [string, string] => [
      `${stem}.${index + 1}${author}.txt`,
      text,
    ]);
  });
}

export async function writeReports(
  run: SavedRun,
  dir: string,
  options?: SummaryOptions,
): Promise<Summary> {
  const write = (name: string, text: string): void => writeAtomically(join(dir, name), text);
  const costs = sessionCosts(run.replays, run.manifest);
  const summary = summarise(run, costs, options);
  write('results.csv', resultsCsv(run.cells));
  write('sessions.csv', sessionsCsv(costs));
  write('misses.csv', missesCsv(run.replays));
  if (run.manifest.mode === 'live')
    write('turns.csv', turnsCsv(run.replays, run.manifest.prices[0]));
  write('summary.json', `${JSON.stringify(summary, null, 2)}\n`);
  write('analysis.md', analysis(run, summary));
  for (const [name, text] of summaryFiles(run)) write(join('compaction_summaries', name), text);
  // The plotting library is slow to load, and most commands never draw.
  const { reportPage } = await import('./render/html/page.ts');
  write('report.html', reportPage(run, summary));
  return summary;
}
