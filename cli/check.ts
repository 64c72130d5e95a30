import { Command } from 'commander';
import { counted } from '../core/counted.ts';
import { InputError } from '../core/errors.ts';
import { checkDataset } from '../datasets/check/check.ts';
import { loadDataset } from '../datasets/load.ts';

export function checkCommand(): Command {
  return new Command('check')
    .description('find absent, leaked and contradicted facts in a dataset')
    .argument('<dataset...>', 'bundled names, dataset files or transcripts')
    .action(async (sources: string[]) => {
      for (const source of sources) {
        if (!(await passes(source))) process.exitCode = 1;
      }
    });
}

/** Prints a dataset's findings. One that cannot be loaded fails without stopping the others. */
async function passes(source: string): Promise<boolean> {
  try {
    const dataset = await loadDataset(source, { plant: 0 });
    const findings = checkDataset(dataset);
    for (const { severity, place, cause, remedy } of findings) {
      console.log(`${place}  ${severity}: ${cause}\n${remedy}\n`);
    }
    const errors = findings.filter(({ severity }) => severity === 'error').length;
    const totals = [
      counted(dataset.sessions.length, 'session'),
      counted(dataset.sessions.flatMap(({ probes }) => probes).length, 'probe'),
      counted(errors, 'error'),
      counted(findings.length - errors, 'warning'),
    ];
    console.log([`${source}: ${totals.join(', ')}`, ...dataset.notes].join('\n  '));
    return errors === 0;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    console.error(error.message);
    return false;
  }
}
