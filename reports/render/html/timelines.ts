import { textOf } from '../../../core/message.ts';
import type { Replay } from '../../../core/records/bundle.ts';
import { whole } from '../../format.ts';
import type { SavedRun } from '../../saved-run.ts';
import { groups, sum } from '../../stats/rate.ts';
import type { Summary } from '../../summary.ts';
import { marked, ranked } from '../decision-tables.ts';
import { excessText } from '../overflows.ts';
import { stepsOf, timelineChart } from './charts.ts';
import { html, type Markup, soft } from './markup.ts';

/** A window further above the largest request than this would flatten every line. */
const MOST_HEADROOM = 3;

const isDrawn = ({ trace, overflow }: Replay): boolean => trace.calls.length > 0 || !!overflow;

/** A peak that a preset trimmed, or that an overflow cut short, says nothing of a session's size. */
function largestSession({ replays, conversations, manifest }: SavedRun): string | undefined {
  const sessions = groups(replays.filter(isDrawn), ({ session }) => session);
  const isWhole = ({ status, fired }: Replay): boolean => status === 'ok' && !fired;
  const byPeak = manifest.mode === 'live' || sessions.every((own) => own.some(isWhole));
  const sizes = sessions.map((own) => ({
    session: own[0].session,
    size: byPeak
      ? Math.max(...own.map(({ peakContext }) => peakContext))
      : sum((conversations.get(own[0].session) ?? []).map((message) => textOf(message).length)),
  }));
  return sizes.sort((a, b) => b.size - a.size)[0]?.session;
}

const stopText = ({ status, overflow }: Replay): string | false =>
  overflow
    ? `Stopped at call ${whole(overflow.call)}. It needed ${excessText(overflow)}.`
    : status !== 'ok' && `Stopped: ${status}.`;

/** Each preset's context and cost through the largest session. */
export function timelines(run: SavedRun, summary: Summary): Markup | undefined {
  const { manifest } = run;
  const session = manifest.mode === 'once' ? undefined : largestSession(run);
  // Where no preset fired and full history was not run, any of them shows it.
  const presets = ranked(summary).length > 0 ? ranked(summary) : summary.presets.slice(0, 1);
  const lines = presets.flatMap((preset) => {
    const replay = run.replays.find((one) => one.preset === preset.name && one.session === session);
    return replay && isDrawn(replay) ? { preset, replay, steps: stepsOf(replay, manifest) } : [];
  });
  if (lines.length === 0) return undefined;

  const reference = lines.find(({ preset }) => preset.builtIn === 'full_history')?.steps ?? [];
  const all = lines.flatMap(({ steps }) => steps);
  const overflows = lines.flatMap(({ replay }) => replay.overflow ?? []);
  const most = (values: number[]): number => values.reduce((a, b) => Math.max(a, b || 0), 0);
  const peak = most([
    ...all.map(({ context }) => context),
    ...overflows.map(({ tokens }) => tokens),
  ]);
  const window = manifest.window <= peak * MOST_HEADROOM ? manifest.window : undefined;
  const shared = { reference, calls: most([...all, ...overflows].map(({ call }) => call)) };
  const [tallest, dearest] = [Math.max(peak, window ?? 0), most(all.map(({ spent }) => spent))];
  const figures = lines.map(({ preset, replay, steps }) => {
    const { overflow } = replay;
    const context = timelineChart(steps, {
      ...shared,
      y: 'context',
      top: tallest,
      window,
      overflow,
    });
    const cost =
      (steps.at(-1)?.spent ?? 0) > 0 &&
      timelineChart(steps, { ...shared, y: 'spent', top: dearest });
    return html`<figure><figcaption>${marked(preset)}</figcaption>${context}${cost}${soft(stopText(replay))}</figure>`;
  });
  const notes = [
    `The largest session, ${session}${dearest > 0 ? `, priced on ${manifest.prices[0]?.id}` : ''}.`,
    `▲ marks a rewrite${dearest > 0 ? ', and × a call that read under half of its input from the cache' : ''}; of a long row of marks, only some are drawn.`,
    overflows.length > 0 && '■ is the request that overflowed.',
    reference.length > 0 && 'The dotted line is full history.',
    !window && `The window, of ${whole(manifest.window)} tokens, is far above these charts.`,
  ];
  return html`${soft(notes.filter(Boolean).join(' '))}<div class="charts">${figures}</div>`;
}
