import { relative, resolve } from 'node:path';
import type { EvaluateResult, TestSuite } from 'promptfoo';
import { InputError } from '../core/errors.ts';
import { type Manifest, RUN_VERSION } from '../core/records/bundle.ts';
import { paths, saveJson } from '../core/records/run-folder.ts';
import { Column } from '../providers/column.ts';
import { wrap } from '../reports/format.ts';
import { checkComparable, readBaseline } from '../reports/gate/baseline.ts';
import { EXIT, gate, isHealthy } from '../reports/gate/gate.ts';
import { publishGate } from '../reports/gate/gate-output.ts';
import { closingTable } from '../reports/render/closing-table.ts';
import { loadRun } from '../reports/saved-run.ts';
import { writeReports } from '../reports/write-reports.ts';
import { dryRun } from '../run/dry-run.ts';
import { endWith } from '../run/ending.ts';
import { manifestOf } from '../run/manifest.ts';
import { claimFolder } from '../run/out-folder.ts';
import type { Plan } from '../run/plan.ts';
import { closePreset, loadPreset } from '../strategies/load-preset.ts';
import type { Preset } from '../strategies/strategy.ts';
import { checkVendorSupport } from '../strategies/vendor/support.ts';
import { current } from './current.ts';
import PresetProvider from './provider.ts';
import { overrule, ownVerdict, type PassRule, separate, takePassRule } from './shared-config.ts';

let started:
  | {
      dir: string;
      manifest: Manifest;
      presets: Preset[];
      baseline?: string;
      hasOwnTests: boolean;
      passRule: PassRule;
    }
  | undefined;

/** A path as the user would type it. */
export function shown(path: string): string {
  const near = relative(process.cwd(), path);
  return near && !near.startsWith('..') ? near : path;
}

export async function startRun(plan: Plan, suite: TestSuite): Promise<void> {
  const providers = suite.providers.filter((provider) => provider instanceof PresetProvider);
  const { ours, theirs } = separate(plan, suite);
  const hasOwnWork = theirs > 0 && suite.providers.length > providers.length;
  if (hasOwnWork && (ours === 0 || providers.length === 0)) {
    endWith(EXIT.healthy, 'Only your own tests ran: context-evals had no preset or no probe.');
    return;
  }
  const presets: Preset[] = [];
  for (const { config, label, basePath } of providers) {
    const preset = await loadPreset(config, { label, baseDir: shown(resolve(basePath)) });
    if (presets.some(({ name }) => name === preset.name)) {
      throw new InputError({
        place: `preset "${preset.name}"`,
        cause: 'two presets have this name.',
        remedy: 'Give each its own.',
      });
    }
    if (!plan.settings['dry-run']) checkVendorSupport(preset, plan.run.model);
    presets.push(preset);
  }
  const manifest = manifestOf(plan, suite, presets);
  if (presets.length === 0 || manifest.sessions.length === 0) {
    const cause = `there is no ${presets.length === 0 ? 'preset' : 'probe'} to run.`;
    throw new InputError({
      place: 'the config:',
      cause,
      remedy: 'Check its providers, and any --filter option.',
    });
  }
  if (plan.settings['dry-run']) {
    endWith(EXIT.healthy, await dryRun(plan, presets, manifest));
    process.exit(EXIT.healthy);
  }
  const baseline = plan.settings.baseline && shown(plan.settings.baseline);
  if (baseline) checkComparable(readBaseline(baseline), manifest, baseline);

  const dir = claimFolder(plan.settings.out, manifest);
  saveJson(dir, paths.manifest, manifest);
  for (const { id } of manifest.sessions) {
    saveJson(dir, paths.conversation(id), { version: RUN_VERSION, ...plan.sessions.get(id) });
  }
  for (const [index, preset] of presets.entries())
    providers[index]?.open(new Column({ preset, run: plan.run, dir }), dir);
  current.dir = dir;
  started = {
    dir,
    manifest,
    presets,
    baseline,
    hasOwnTests: theirs > 0,
    passRule: takePassRule(suite),
  };
  endWith(
    EXIT.fault,
    'The run did not finish. The same command carries on, from the response cache.',
  );
}

const PROVIDER_ERROR = 2;

export async function finishRun(results: readonly EvaluateResult[]): Promise<void> {
  if (!started) return;
  const { dir, manifest, presets, baseline, hasOwnTests, passRule } = started;
  for (const preset of presets) closePreset(preset);
  // promptfoo does not tell its hooks of its own `repeat`, so the trials are counted as they come.
  const trials = Math.max(manifest.trials, current.trials);
  saveJson(dir, paths.manifest, { ...manifest, trials, finished: true });
  const run = loadRun(dir);
  const lines = [
    closingTable(await writeReports(run, dir)),
    `Results: ${shown(dir)} (open report.html)`,
  ];
  const verdict = baseline ? gate(run, baseline) : undefined;
  if (verdict) lines.push('', publishGate(verdict, dir));

  const { ours = [], theirs = [] } = Object.groupBy(results, ({ provider }) =>
    provider.id?.startsWith('context-evals:') ? 'ours' : 'theirs',
  );
  const own = hasOwnTests ? ownVerdict(theirs, passRule) : undefined;
  if (own) lines.push('', own.text);

  const unrecorded = ours.find(
    ({ failureReason, response }) =>
      failureReason === PROVIDER_ERROR && !response?.metadata?.bundle,
  );
  if (unrecorded)
    lines.push(wrap(`! A cell failed before it had a result: ${unrecorded.error?.split('\n')[0]}`));
  const healthy = isHealthy(run) && !unrecorded;
  const exitCode = healthy ? verdict?.exitCode || own?.exitCode || EXIT.healthy : EXIT.fault;
  if (exitCode === EXIT.healthy) overrule(results, passRule);
  endWith(exitCode, lines.join('\n'));
}
