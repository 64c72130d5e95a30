import { existsSync } from 'node:fs';
import { Command } from 'commander';
import { InputError } from '../core/errors.ts';
import { baselineOf, readBaseline, writeBaseline } from '../reports/baseline.ts';
import { gate, isHealthy } from '../reports/gate.ts';
import { loadRun } from '../reports/saved-run.ts';

export function gateCommand(): Command {
  return new Command('gate')
    .description('compare a saved run with a baseline, and exit 100 where it lost something')
    .argument('<run>', "a run's folder")
    .requiredOption('--baseline <file>', 'the baseline')
    .option('--update', 'make this run the baseline')
    .action((dir: string, { baseline, update }: { baseline: string; update?: boolean }) => {
      const run = loadRun(dir);
      if (!update) {
        const { exitCode, text } = gate(run, baseline);
        console.log(text);
        process.exitCode = exitCode;
        return;
      }
      if (!isHealthy(run)) {
        const cause = 'this run has errors or is incomplete, so it cannot be a baseline.';
        throw new InputError({
          place: dir,
          cause,
          remedy: 'Fix what its summary.json lists under alarms, and run again.',
        });
      }
      // Replaces a baseline, and nothing else that a mistyped path may name.
      if (existsSync(baseline)) readBaseline(baseline);
      writeBaseline(baseline, baselineOf(run));
      console.log(`Wrote ${baseline}.`);
    });
}
