import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { Command } from 'commander';
import { loadSheets } from '../core/pricing/price-file.ts';
import type { Constraint } from '../reports/decide/describe.ts';
import { EXIT, isHealthy } from '../reports/gate/gate.ts';
import { mergedManifest, mergeRuns } from '../reports/merge.ts';
import { closingTable } from '../reports/render/closing-table.ts';
import { loadRun } from '../reports/saved-run.ts';
import { writeReports } from '../reports/write-reports.ts';
import { claimFolder } from '../run/out-folder.ts';
import { positiveInteger, withConstraint } from './arguments.ts';
import { settingsOf, withSettings } from './settings-flags.ts';

export function reportCommand(): Command {
  const command = new Command('report')
    .description(
      'write the reports of a saved run again, on other prices or for a constraint; or merge shards',
    )
    .argument('<run...>', "a run's folder, or the folders of its shards")
    .option(
      '--turns-per-day <n>',
      "for the 30-day bill (default: the logs' own pace)",
      positiveInteger,
    )
    .action(
      async (
        dirs: [string, ...string[]],
        options: Constraint & { turnsPerDay?: number } & Record<string, unknown>,
      ) => {
        const { prices: names, out } = settingsOf(options);
        const prices = names && loadSheets(names, '.');
        let [dir] = dirs;
        if (dirs.length > 1 || (out && out !== resolve(dir))) {
          const manifest = mergedManifest(dirs);
          // Claiming a folder moves runs/latest, which may be one of these.
          const sources = dirs.map((source) => realpathSync(source));
          dir = claimFolder(out);
          mergeRuns(sources, { ...manifest, prices: prices ?? manifest.prices }, dir);
        }
        const run = loadRun(dir, prices);
        console.log(`${closingTable(await writeReports(run, dir, options))}\nResults: ${dir}`);
        if (!isHealthy(run)) process.exitCode = EXIT.fault;
      },
    );
  return withSettings(withConstraint(command), ['prices', 'out']);
}
