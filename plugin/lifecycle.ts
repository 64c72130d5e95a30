import { resolve } from 'node:path';
import type { EvaluateResult, TestSuite } from 'promptfoo';
import { InputError } from '../core/errors.ts';
import type { Origin } from '../core/records/bundle.ts';
import { loadPresetOrControl } from '../providers/controls/controls.ts';
import { type Ask, PresetProvider } from '../providers/provider.ts';
import { wrap } from '../reports/format.ts';
import { EXIT } from '../reports/gate/gate.ts';
import { originOf } from '../run/origin.ts';
import type { Plan } from '../run/plan.ts';
import { type Run, shown } from '../run/run.ts';
import type { Preset } from '../strategies/strategy.ts';
import { runName } from './run-name.ts';
import { overrule, ownVerdict, separate, takePassRule } from './shared-config.ts';
import { hideTally } from './tally.ts';
import { withWrittenPrompts } from './written-prompts.ts';

const PROVIDER_ERROR = 2;

/** promptfoo drops these before it loads any, and tells its hooks nothing. */
const filtersProviders = (): boolean =>
  process.argv.some((word) => /^--filter-(providers|targets)(=|$)/.test(word));

export interface HookContext {
  suite: TestSuite;
  results?: EvaluateResult[];
  /** promptfoo stores it again after the last hook. */
  config?: { description?: string };
}

/** Starts the run on promptfoo's suite. */
export async function startRun(run: Run, suite: TestSuite): Promise<void> {
  const providers = suite.providers.filter((provider) => provider instanceof PresetProvider);
  const { ours, theirs } = separate(run.plan as Plan, suite);
  const hasOwnWork = theirs > 0 && suite.providers.length > providers.length;
  if (hasOwnWork && (ours === 0 || providers.length === 0))
    return run.endWith(
      EXIT.healthy,
      'Only your own tests ran: context-evals had no preset or no probe.',
    );
  const presets: Preset[] = [];
  const origins: Origin[] = [];
  for (const { config, label, basePath } of providers) {
    const preset = await loadPresetOrControl(withWrittenPrompts({ label, config }, basePath), {
      label,
      baseDir: shown(resolve(basePath)),
      mode: run.plan?.run.mode,
    });
    if (presets.some(({ name }) => name === preset.name)) {
      const place = `preset "${preset.name}"`;
      throw new InputError({
        place,
        cause: 'two presets have this name.',
        remedy: 'Give each its own.',
      });
    }
    presets.push(preset);
    origins.push(...originOf(preset, config, { label, baseDir: resolve(basePath) }));
  }
  const asks = await run.start(
    presets,
    (suite.tests ?? []).map(({ metadata }) => ({
      session: metadata?.session,
      probe: metadata?.probe,
      type: metadata?.type,
    })),
    { origins, filtered: filtersProviders() || undefined },
  );
  for (const [index, provider] of providers.entries()) provider.open(asks[index] as Ask);
  run.own = { hasTests: theirs > 0, ...takePassRule(suite) };
}

/** Ends the run, with the verdict on the user's own tests beside ours. */
export async function finishRun(run: Run, { results = [], config }: HookContext): Promise<void> {
  const finished = await run.finish();
  if (!finished || !run.own) return;
  const { lines, next, manifest, dir } = finished;
  if (config) config.description = runName(manifest, dir, config.description);
  const { ours = [], theirs = [] } = Object.groupBy(results, ({ provider }) =>
    provider.id?.startsWith('context-evals:') ? 'ours' : 'theirs',
  );
  const own = run.own.hasTests ? ownVerdict(theirs, run.own) : undefined;
  if (own) lines.push('', own.text);

  const unrecorded = ours.find(
    ({ failureReason, response }) =>
      failureReason === PROVIDER_ERROR &&
      !response?.metadata?.bundle &&
      !response?.metadata?.replay,
  );
  if (unrecorded)
    lines.push(wrap(`! A cell failed before it had a result: ${unrecorded.error?.split('\n')[0]}`));
  const exitCode = unrecorded ? EXIT.fault : finished.exitCode || own?.exitCode || EXIT.healthy;
  if (exitCode === EXIT.healthy) overrule(results, run.own);
  if (exitCode === EXIT.healthy && next) lines.push('', next);
  if (!own && exitCode !== EXIT.fault) hideTally();
  run.endWith(exitCode, lines.join('\n'));
}
