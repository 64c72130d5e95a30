import type { Model, ModelRequest } from '../core/model.ts';
import { priceTrace } from '../core/pricing/ledger.ts';
import { findSheet, type PriceSheet, priceUsage, unpriced } from '../core/pricing/prices.ts';
import { TraceRecorder } from '../core/pricing/trace-recorder.ts';
import type { Manifest } from '../core/records/bundle.ts';
import { askJudge } from '../graders/judge.ts';
import { judgeCase } from '../graders/judge-case.ts';
import { judgeUrl } from '../graders/open-judge.ts';
import { rubricsFor } from '../graders/rubrics.ts';
import { reader } from '../models/reader/reader.ts';
import { runProbe } from '../providers/replay/probe.ts';
import { replay } from '../providers/replay/replay.ts';
import { dollars, whole, wrap } from '../reports/format.ts';
import { sum } from '../reports/stats/rate.ts';
import type { Preset } from '../strategies/strategy.ts';
import type { Plan } from './plan.ts';
import { DEFAULT_MAX_SPEND } from './settings.ts';
import { summarisersOf, summariserUrl } from './summarisers.ts';

/** Stands in for a model's answer or verdict, which is longer than the reader's quotation. */
const TYPICAL_REPLY = ' word'.repeat(150);

/** Takes a model's place, and notes each request that it would have been sent. */
class Tally {
  readonly #recorders = new Map<string, TraceRecorder>();
  readonly #sheet: PriceSheet | undefined;
  readonly model: Model;

  constructor(id: string, baseUrl: string | undefined) {
    this.#sheet = findSheet(id, baseUrl);
    this.model = { id, complete: (request) => this.#complete(request) };
  }

  async #complete(request: ModelRequest): ReturnType<Model['complete']> {
    const { purpose, scope, messages, tools = [] } = request;
    const quoted = purpose === 'judge' ? undefined : await reader.complete(request);
    const real =
      quoted && (purpose === 'summary' || quoted.message.tool_calls || this.model.id === 'reader');
    const message = real ? quoted.message : { role: 'assistant' as const, content: TYPICAL_REPLY };
    const recorder = this.#recorders.get(scope) ?? new TraceRecorder();
    this.#recorders.set(scope, recorder);
    recorder.record({
      purpose: purpose === 'answer' ? 'agent' : 'summary',
      turn: 1,
      seconds: 0,
      tools,
      messages,
      reply: message,
    });
    return {
      message,
      stop: 'done',
      usage: quoted?.usage ?? { input: 0, output: 0 },
      latencyMs: 0,
      spentUsd: 0,
    };
  }

  line(times: number): string {
    const { id } = this.model;
    const sheet = this.#sheet;
    const calls = [...this.#recorders.values()].flatMap(({ trace }) =>
      priceTrace(trace, sheet ?? unpriced(id)),
    );
    const total = (read: (call: (typeof calls)[number]) => number): number =>
      times * sum(calls.map(read));
    const tokens = `${whole(total(({ usage }) => usage.input))} input and ${whole(total(({ usage }) => usage.output))} output tokens`;
    const uncached =
      sheet &&
      total(({ usage: { input, output } }) =>
        priceUsage({ input, output, cacheWrite: input }, sheet),
      );
    const priced = `about ${dollars(total(({ costUsd }) => costUsd))}, or ${dollars(uncached ?? 0)} if the prompt cache never hits`;
    return `${id}: ${whole(times * calls.length)} calls, ${tokens}, ${id === 'reader' ? '$0' : sheet ? priced : 'price unknown'}.`;
  }
}

/** What the run would send, found by playing one trial with the offline reader in the models' places. */
export async function dryRun(
  { run, sessions, settings }: Plan,
  presets: Preset[],
  manifest: Manifest,
): Promise<string> {
  const answerer = new Tally(settings.model ?? 'reader', settings['base-url']);
  const judge =
    settings.judge && settings.judge !== 'reader'
      ? new Tally(settings.judge, judgeUrl(settings))
      : undefined;
  const named = summarisersOf(presets);
  const writers =
    answerer.model.id === 'reader'
      ? []
      : named.map((id) => new Tally(id, summariserUrl(id, settings)));
  const summarisers = new Map(writers.map(({ model }) => [model.id, model]));
  const { own = [], vendors = [] } = Object.groupBy(presets, ({ steps }) =>
    steps.some(({ strategy }) => strategy.vendor) ? 'vendors' : 'own',
  );
  for (const { id, probes } of manifest.sessions) {
    const session = sessions.get(id);
    if (!session) continue;
    for (const preset of own) {
      const trial = {
        run: { ...run, model: answerer.model, summarisers },
        preset,
        session,
        trial: 1,
      };
      const replayed = await replay(trial);
      for (const probe of session.probes.filter((asked) => probes.includes(asked.id))) {
        const bundle = await runProbe(probe, { trial, replayed });
        if (!judge) continue;
        for (const name of rubricsFor(bundle))
          await askJudge(judge.model, name, judgeCase(probe, TYPICAL_REPLY, session.messages));
      }
    }
  }
  return [
    'Dry run: nothing was sent. The run would take',
    ...[answerer, ...writers, judge].flatMap((tally) => tally?.line(manifest.trials) ?? []),
    ...(vendors.length > 0
      ? [
          `Not included: ${vendors.map(({ name }) => name).join(', ')}, which only the vendor can play.`,
        ]
      : []),
    `This assumes answers of 150 tokens, no reasoning, one search a turn, and an empty response cache. The run stops at $${settings['max-spend'] ?? DEFAULT_MAX_SPEND} (--max-spend).`,
  ]
    .map((line) => wrap(line, { indent: '  ' }))
    .join('\n');
}
