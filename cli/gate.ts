import { existsSync } from 'node:fs';
import { Command } from 'commander';
import { InputError } from '../core/errors.ts';
import { baselineOf, type Limits, readBaseline, writeBaseline } from '../reports/gate/baseline.ts';
import { gate, isHealthy } from '../reports/gate/gate.ts';
import { publishGate } from '../reports/gate/gate-output.ts';
import { loadRun } from '../reports/saved-run.ts';
import { withLimits } from './arguments.ts';

export function gateCommand(): Command {
  return withLimits(new Command('gate'))
    .description('compare a saved run with a baseline, and exit 100 where it lost something')
    .argument('<run>', "a run's folder")
    .requiredOption('--baseline <file>', 'the baseline')
    .option('--update', 'make this run the baseline')
    .action(
      (
        dir: string,
        { baseline, update, ...limits }: { baseline: string; update?: boolean } & Limits,
      ) => {
        const run = loadRun(dir);
        if (!update) {
          const result = gate(run, baseline, limits);
          console.log(publishGate(result, dir));
          process.exitCode = result.exitCode;
          return;
        }
        if (run.manifest.shard) {
          throw new InputError({
            place: dir,
            cause: 'one shard cannot be a baseline.',
            remedy: 'Merge the shards with `context-evals report`, and use that folder.',
          });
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
        const kept = { ...(existsSync(baseline) && readBaseline(baseline).limits), ...limits };
        writeBaseline(baseline, {
          ...(Object.keys(kept).length > 0 && { limits: kept }),
          ...baselineOf(run),
        });
        console.log(`Wrote ${baseline}.`);
      },
    );
}
