import type { Session } from '../../core/dataset.ts';
import { findNeeds } from '../../providers/needs/session-needs.ts';
import type { Advice, Audit, Call } from '../audit.ts';
import { reuseOf } from '../compactions/kept.ts';
import { CacheLifetime } from './cache-lifetime.ts';
import { CheaperModel } from './cheaper-model.ts';
import { settingsOf } from './clients.ts';
import { OutputCap } from './output-cap.ts';
import { surest } from './saving.ts';
import { type Step, stepsOf } from './steps.ts';
import { type StepNeeds, Thresholds } from './threshold.ts';

const totalsFor = (client: string) => ({
  cost: 0,
  cache: { main: new CacheLifetime('main'), subAgent: new CacheLifetime('sub-agent') },
  thresholds: new Thresholds(),
  cap: new OutputCap(settingsOf(client)),
  model: new CheaperModel(),
});

function needsAt(session: Session, steps: readonly Step[]): StepNeeds {
  const { messages } = session;
  const byCall = findNeeds(messages, reuseOf(session));
  // Needs do not count a greeting as a call.
  const greeting = messages.find(({ role }) => role !== 'system')?.role === 'assistant' ? 1 : 0;
  return new Map(
    steps.flatMap(({ kind, number }, index) => {
      const own = kind === 'reply' && byCall.get(number - greeting);
      return own ? [[index, own]] : [];
    }),
  );
}

/** Works out what to change, a session at a time. It keeps totals for each client, and nothing of a session. */
export class Advisor {
  readonly #clients = new Map<string, ReturnType<typeof totalsFor>>();

  /** `calls` are the session's `billedCalls`, and `client` is its importer's name, such as "Claude Code". */
  add(session: Session, calls: readonly Call[], client: string): void {
    const steps = stepsOf(session, calls);
    if (steps.length === 0) return;
    const totals = this.#clients.get(client) ?? totalsFor(client);
    this.#clients.set(client, totals);
    const needs = needsAt(session, steps);
    totals.cost += steps.reduce((sum, { usd }) => sum + usd, 0);
    totals.cache[session.recorded?.parent ? 'subAgent' : 'main'].add(session, steps);
    totals.thresholds.add(session, calls, steps, needs);
    totals.cap.add(session, steps, needs);
    // A sub-agent may name its own model, which the client's setting does not reach.
    if (!session.recorded?.parent) totals.model.add(steps);
  }

  result(): Pick<Audit, 'advice' | 'sweeps'> {
    const clients = [...this.#clients].sort(([, a], [, b]) => b.cost - a.cost);
    const advice = clients.flatMap(([client, { cost, cache, thresholds, cap, model }]) => {
      const settings = settingsOf(client);
      return [cache.main, cache.subAgent, thresholds, cap, model]
        .flatMap((kind) =>
          surest(kind.options(settings), cost).map((option) => ({ ...option, kind })),
        )
        .map(
          ({ change, setting, saving: { usd, low, high }, caveat, kind }): Advice => ({
            change,
            client,
            setting,
            saving_usd: usd,
            range_usd: [low, high],
            risks_quality: !(kind instanceof CacheLifetime),
            caveat,
          }),
        );
    });
    return {
      advice: advice.sort(
        (a, b) => Number(a.risks_quality) - Number(b.risks_quality) || b.saving_usd - a.saving_usd,
      ),
      sweeps: clients.flatMap(([client, { thresholds }]) => thresholds.sweep(client) ?? []),
    };
  }
}
