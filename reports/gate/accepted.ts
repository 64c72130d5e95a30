import { counted } from '../../core/counted.ts';
import { someOf } from '../../datasets/values.ts';
import { wrap } from '../format.ts';
import type { SavedRun } from '../saved-run.ts';
import { type Baseline, changedSessions, whyUnrelated } from './baseline.ts';
import { allowance, type Check, check } from './check.ts';
import { COST_TOLERANCE } from './cost-checks.ts';
import { costless, newcomers, UNPRICED, windowChange } from './coverage.ts';
import { changeChecks, limitChecks } from './gate.ts';
import { checkLines } from './gate-output.ts';

/** All that is worse, gone, changed or new, even where the gate lets it pass. */
function changesFrom(old: Baseline, now: Baseline, run: SavedRun): Check[] {
  const unrelated = whyUnrelated(old, run.manifest);
  if (unrelated) return [check('replaced whole', 'pass', unrelated)];
  const changed = changedSessions(old, run.manifest);
  const without = <Value>(byPreset: Record<string, Record<string, Value>> = {}): typeof byPreset =>
    Object.fromEntries(
      Object.entries(byPreset).map(([preset, sessions]) => [
        preset,
        Object.fromEntries(Object.entries(sessions).filter(([id]) => !changed.includes(id))),
      ]),
    );
  const shared = {
    ...old,
    results: without(old.results),
    served: without(old.served),
    cost: without(old.cost),
  };
  const [was, is] = [old, now].map(
    ({ prices }) => prices && `${prices[0].id} of ${prices[0].date}`,
  );
  const others = {
    changed:
      changed.length > 0 ? [`${counted(changed.length, 'session')} (${someOf(changed, 20)})`] : [],
    new: newcomers(old, now),
    window: windowChange(old, now),
    prices: was === is ? [] : [`${was ?? 'none'} before, ${is ?? 'none'} now`],
  };
  return [
    ...changeChecks(shared, now, run).filter(
      ({ verdict, slipped }) => verdict !== 'pass' || slipped,
    ),
    ...Object.entries(others).flatMap(([name, lines]) =>
      lines.map((line) => check(name, 'pass', line)),
    ),
  ];
}

/** What replacing `old` with `now` accepts, and what later runs are held to. */
export function accepted(old: Baseline | undefined, now: Baseline, run: SavedRun): string {
  const { presets, sessions } = run.manifest;
  const { costTolerance = COST_TOLERANCE, servedTolerance = 0 } = now.limits ?? {};
  const changes = old && changesFrom(old, now, run);
  const free = costless(now, run);
  const over = limitChecks(now.limits ?? {}, run).filter(({ verdict }) => verdict !== 'pass');
  const terms = [
    `It holds ${counted(presets.length, 'preset')} on ${counted(sessions.length, 'session')}.`,
    run.manifest.filtered && 'This run was filtered, so what it left out will not be gated.',
    now.prices && `Cost may rise by ${allowance(costTolerance)}, on ${now.prices[0].id}.`,
    now.served &&
      `Served calls may ${servedTolerance ? `fall by ${allowance(servedTolerance)}` : 'not fall'}.`,
    free.length > 0 && `The cost of ${someOf(free, 5)} is unknown, and is not gated. ${UNPRICED}`,
  ];
  return [
    wrap(terms.filter(Boolean).join(' ')),
    ...(changes ? [changes.length > 0 ? 'Accepted:' : 'Nothing was worse, gone or new.'] : []),
    ...(changes ?? []).flatMap(checkLines),
    ...(over.length > 0 ? ['Not accepted, since a limit still fails it:'] : []),
    ...over.flatMap(checkLines),
  ].join('\n');
}
