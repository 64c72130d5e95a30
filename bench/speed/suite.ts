import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeDataset } from '../../datasets/files/write.ts';
import { loadRun } from '../../reports/saved-run.ts';
import { writeReports } from '../../reports/write-reports.ts';
import { longSession } from './long-session.ts';
import { command, cpuOf, type Figure, ROOT, ratio, readJson, SCRATCH } from './measure.ts';

const CLI = 'bin/context-evals.js';
const PROMPTFOO = join(ROOT, 'node_modules/promptfoo');

export async function suite(): Promise<Figure[]> {
  const { bin } = readJson<{ bin: { promptfoo: string } }>(join(PROMPTFOO, 'package.json'));
  const evaluate = [join(PROMPTFOO, bin.promptfoo), 'eval', '--no-table', '--config'];
  const out = join(SCRATCH, 'suite');
  process.env.CONTEXT_EVALS_OUT = out;
  const ours = command([...evaluate, 'promptfooconfig.yaml']).ms;
  delete process.env.CONTEXT_EVALS_OUT;
  const reports = await cpuOf(() => writeReports(loadRun(out), out));

  const { manifest, cells } = loadRun(out);
  const id = `file://${join(import.meta.dirname, 'no-op.js')}`;
  const config = {
    providers: manifest.presets.map(({ name }) => ({ id, label: name })),
    prompts: ['{{question}}'],
    tests: Array.from({ length: cells.length / manifest.presets.length }, (_, index) => ({
      vars: { question: `Question ${index}` },
    })),
  };
  const timeOf = (additions: object): number => {
    const path = join(SCRATCH, 'no-op.json');
    writeFileSync(path, JSON.stringify({ ...config, ...additions }));
    return command([...evaluate, path]).ms;
  };
  const noOp = timeOf({});
  const empty = `file://${join(import.meta.dirname, 'no-op-plugin.ts')}`;
  const floor = timeOf({ extensions: [`${empty}:beforeAll`] });
  const work = `Default suite against ${cells.length} no-op cells`;
  return [
    ratio(`${work}, ms`, [ours - reports, noOp], { most: 1.5 }),
    ratio('The same with the reports, ms', [ours, noOp], { most: 2 }),
    ratio('The no-op cells with an empty hook and assertion, ms', [floor, noOp]),
  ];
}

export function memory(): Figure[] {
  const path = join(SCRATCH, 'huge.json');
  writeDataset(path, { sessions: [longSession({ tokens: 2_000_000 })] });
  // The window holds it all, or full_history would stop halfway.
  const flags = ['--window', '4000000', '--out', join(SCRATCH, 'huge')];
  const { megabytes } = command([CLI, 'run', path, ...flags]);
  const work = 'Peak memory, 2 million tokens through the default presets';
  const measured = `${Math.round(megabytes)} MB`;
  return [{ work, measured, target: 'under 2,000 MB', met: megabytes < 2000 }];
}
