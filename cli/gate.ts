import { existsSync } from 'node:fs';
import { Command } from 'commander';
import { InputError } from '../core/errors.ts';
import { baselineOf, type Limits, readBaseline, writeBaseline } from '../reports/gate/baseline.ts';
import { gate, isHealthy } from '../reports/gate/gate.ts';
import { publishGate } from '../reports/gate/gate-output.ts';
import { loadRun } from '../reports/saved-run.ts';
import { withLimits } from './arguments.ts';

function updateBaseline(dir: string, path: string, limits: Limits): void {
  const run = loadRun(dir);
  if (run.manifest.shard) {
    const remedy = 'Merge the shards with `context-evals report`, and use that folder.';
    throw new InputError({ place: dir, cause: 'one shard cannot be a baseline.', remedy });
  }
  if (!isHealthy(run)) {
    const cause = 'this run has errors or is incomplete, so it cannot be a baseline.';
    const remedy = 'Fix what its summary.json lists under alarms, and run again.';
    throw new InputError({ place: dir, cause, remedy });
  }
  // Replaces a baseline, and nothing else that a mistyped path may name.
  const kept = { ...(existsSync(path) && readBaseline(path).limits), ...limits };
  writeBaseline(path, {
    ...(Object.keys(kept).length > 0 && { limits: kept }),
    ...baselineOf(run),
  });
  console.log(`Wrote ${path}.`);
}

type Options = Limits & { baseline: string; update?: boolean };

export function gateCommand(): Command {
  return withLimits(new Command('gate'))
    .description('compare a saved run with a baseline, and exit 100 where it lost something')
    .argument('<run>', "a run's folder")
    .requiredOption('--baseline <file>', 'the baseline')
    .option('--update', 'make this run the baseline')
    .action((dir: string, { baseline, update, ...limits }: Options) => {
      if (update) return updateBaseline(dir, baseline, limits);
      const result = gate(loadRun(dir), baseline, limits);
      console.log(publishGate(result, dir));
      process.exitCode = result.exitCode;
    });
}
