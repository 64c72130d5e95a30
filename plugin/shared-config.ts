// A config may hold the user's own providers, prompts and tests beside ours.
import type { EvaluateResult, TestCase, TestSuite } from 'promptfoo';
import { z } from 'zod';
import type { Probe } from '../core/dataset.ts';
import { InputError } from '../core/errors.ts';
import { validate } from '../core/io/validate.ts';
import { PresetProvider } from '../providers/provider.ts';
import { NEEDS } from '../providers/trial.ts';
import type { Plan } from '../run/plan.ts';
import { assertionsFor, cellResult, needsAssertion } from './assertions.ts';

const PROMPT = { raw: '{{question}}', label: 'context-evals' };
const THRESHOLD = 'PROMPTFOO_PASS_RATE_THRESHOLD';
const FAILED_CODE = 'PROMPTFOO_FAILED_TEST_EXIT_CODE';

const name = z.union([z.string(), z.number()]).transform(String);
const selector = z.strictObject({ session: name, probe: name, type: name }).partial();

/** The probe of a test that the generator made. */
function probeOf({ sessions }: Plan, { metadata }: TestCase): Probe | undefined {
  if (typeof metadata?.trial !== 'number') return undefined;
  return sessions.get(metadata.session)?.probes.find(({ id }) => id === metadata.probe);
}

const isNeedsRow = ({ sessions }: Plan, { metadata }: TestCase): boolean =>
  typeof metadata?.trial === 'number' && metadata.type === NEEDS && sessions.has(metadata.session);

/** Adds the assertions of a test with `metadata.contextEvals` to the probes that it names. */
function addAssertions(
  plan: Plan,
  ours: TestCase[],
  { metadata, assert = [], options }: TestCase,
): void {
  const place = 'metadata.contextEvals:';
  const wanted = validate(selector, metadata?.contextEvals, place);
  const matches = (key: TestCase['metadata']): boolean =>
    Object.entries(wanted).every(([field, value]) => key?.[field] === value);
  // The plan is asked, because promptfoo's filters may have taken the test away.
  const exists = [...plan.sessions.values()].some(({ id: session, probes }) =>
    probes.some(({ id: probe, type }) => matches({ session, probe, type })),
  );
  if (!exists) {
    const cause = `no probe matches ${JSON.stringify(wanted)}.`;
    throw new InputError({ place, cause, remedy: 'Check the ids against the dataset.' });
  }
  for (const test of ours.filter((test) => probeOf(plan, test) && matches(test.metadata))) {
    test.assert = [...(test.assert ?? []), ...assert];
    test.options = { ...test.options, ...options };
  }
}

/** Our presets and tests get a prompt of their own, and all else keeps to the user's prompts. */
function usePrompt(suite: TestSuite, ours: TestCase[], defaults: TestCase): void {
  const prompts = suite.prompts.filter(({ label }) => label !== PROMPT.label);
  const labels = prompts.map(({ label }) => label);
  suite.prompts = [...prompts, { ...PROMPT }];
  for (const provider of suite.providers)
    provider.prompts =
      provider instanceof PresetProvider ? [PROMPT.label] : (provider.prompts ?? labels);
  suite.defaultTest = { ...defaults, prompts: defaults.prompts ?? labels };
  for (const test of ours) test.prompts = [PROMPT.label];
}

/** Keeps our presets to our tests, and the user's providers to theirs. Counts the tests of each. */
export function separate(plan: Plan, suite: TestSuite): { ours: number; theirs: number } {
  // Ours are copied, since the config that promptfoo stores holds the same objects.
  const all = (suite.tests ?? []).map((test) => {
    if (isNeedsRow(plan, test)) {
      // The user's default assertions are about answers, and this row has none.
      const options = { ...test.options, disableDefaultAsserts: true };
      return { ...test, options, assert: [needsAssertion()] };
    }
    const probe = probeOf(plan, test);
    return probe
      ? { ...test, assert: [...assertionsFor(probe, plan), ...(test.assert ?? [])] }
      : test;
  });
  const ours = all.filter((test) => probeOf(plan, test) || isNeedsRow(plan, test));
  const additions = all.filter(({ metadata }) => metadata && 'contextEvals' in metadata);
  suite.tests = all.filter((test) => !additions.includes(test));
  const theirs = suite.tests.length - ours.length + (suite.scenarios?.length ?? 0);
  const defaults = typeof suite.defaultTest === 'object' ? suite.defaultTest : {};
  if (defaults.provider) {
    throw new InputError({
      place: 'defaultTest.provider:',
      cause: 'it would answer the probes in place of the presets.',
      remedy: 'Set `provider` on your own tests, or list it under `providers`.',
    });
  }
  for (const test of ours) {
    test.providers = ['context-evals:*'];
    // The user's own way of scoring a cell stands.
    if (!defaults.assertScoringFunction && defaults.threshold === undefined)
      test.assertScoringFunction = cellResult;
    // Defaults that were written for other tests would repeat ours, or fail on them.
    test.options = {
      ...test.options,
      disableVarExpansion: true,
      ...(defaults.options?.transform && { transform: 'output' }),
      ...(defaults.options?.transformVars && { transformVars: 'vars' }),
    };
  }
  for (const addition of additions) addAssertions(plan, ours, addition);
  const alone = theirs === 0 && suite.providers.every((one) => one instanceof PresetProvider);
  if (!alone || suite.prompts.length > 1 || suite.prompts[0]?.raw !== PROMPT.raw)
    usePrompt(suite, ours, defaults);
  return { ours: ours.length, theirs };
}

export interface PassRule {
  threshold: number;
  exitCode: number;
}

/** promptfoo would count our red cells, which are findings. So its rule is applied here instead. */
export function takePassRule(suite: TestSuite): PassRule {
  const env: Record<string, unknown> = suite.env ?? {};
  const setting = (key: string): number => {
    const value = Number.parseFloat(String(env[key] ?? process.env[key]));
    return Number.isFinite(value) ? value : 100;
  };
  const rule = { threshold: setting(THRESHOLD), exitCode: Math.trunc(setting(FAILED_CODE)) };
  process.env[THRESHOLD] = '0';
  return rule;
}

/** What promptfoo would have made of the user's own results. */
export function ownVerdict(
  results: readonly EvaluateResult[],
  { threshold, exitCode }: PassRule,
): { exitCode: number; text: string } {
  // Under --retry-errors a cell comes twice, as an error and as its replacement.
  const cells = Map.groupBy(results, ({ testIdx, promptIdx }) => `${testIdx}/${promptIdx}`);
  if (cells.size === 0)
    return { exitCode: 0, text: 'None of your own tests ran: no provider of yours answers them.' };
  const passed = [...cells.values()].filter((tries) => tries.some(({ success }) => success)).length;
  const text = `Your own tests: ${passed} of ${cells.size} passed`;
  return (passed / cells.size) * 100 < threshold
    ? { exitCode, text: `${text}, below the threshold of ${threshold}%.` }
    : { exitCode: 0, text: `${text}.` };
}

/** A threshold in the config's `env` is beyond our reach, so the exit code that it gives is undone. */
export function overrule(results: readonly EvaluateResult[], rule: PassRule): void {
  const { exitCode } = ownVerdict(results, rule);
  process.once('exit', () => {
    if (process.exitCode === exitCode) process.exitCode = 0;
  });
}
