import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { priceTrace } from '../../../core/pricing/ledger.ts';
import type { PriceSheet } from '../../../core/pricing/prices.ts';
import type { Replay } from '../../../core/records/bundle.ts';
import { dollars } from '../../format.ts';
import { groups } from '../../stats/rate.ts';
import { type Markup, trusted } from './markup.ts';

// Narrow enough to be read on a phone. Shape and labels carry the meaning, so colour is not needed.
const WIDTH = 360;
const MOST_POINTS = 400;

function chart(options: Plot.PlotOptions, label: string): Markup {
  const { document } = parseHTML('<html></html>');
  const figure = Plot.plot({
    document,
    width: WIDTH,
    marginLeft: 52,
    marginBottom: 38,
    className: 'plot',
    style: { fontSize: '12px' },
    ...options,
  });
  figure.querySelector('style')?.remove();
  // Plot labels its groups, which ARIA forbids without a role.
  for (const group of figure.querySelectorAll('[aria-label]')) group.removeAttribute('aria-label');
  figure.setAttribute('role', 'img');
  figure.setAttribute('aria-label', label);
  return trusted(figure.outerHTML);
}

export interface Point {
  /** Its number in the table of results. */
  number: number;
  cost: number;
  value: number;
  interval: [number, number];
  /** It may be recommended, and so may be on the frontier. */
  counts: boolean;
}

/** The presets that nothing cheaper matches. */
export function frontier(points: readonly Point[]): Point[] {
  let best = -1;
  const byCost = points
    .filter(({ counts }) => counts)
    .sort((a, b) => a.cost - b.cost || b.value - a.value);
  return byCost.filter(({ value }) => {
    const higher = value > best;
    best = Math.max(best, value);
    return higher;
  });
}

export function tradeOffChart(
  points: readonly Point[],
  { headline, axis }: { headline: string; axis: 'cost' | 'context' },
): Markup {
  const spots = groups(points, ({ cost, value }) => `${cost} ${value}`).map((same) => ({
    ...same[0],
    label: same.map(({ number }) => number).join(','),
  }));
  const { solid = [], hollow = [] } = Object.groupBy(spots, ({ counts }) =>
    counts ? 'solid' : 'hollow',
  );
  const dot = { x: 'cost', y: 'value', r: 4.5 };
  const edge = frontier(points);
  const widest = Math.max(...points.map(({ cost }) => cost)) * 1.15;
  // A label goes to the left where another point is close on the right.
  const crowded = ({ cost, value }: Point): boolean =>
    spots.some(
      (other) =>
        other.cost > cost &&
        other.cost - cost < widest / 12 &&
        Math.abs(other.value - value) < 0.08,
    );
  const last = edge.slice(-1).map((point) => ({ ...point, cost: widest }));
  const x =
    axis === 'cost'
      ? { label: 'cost a turn', tickFormat: (cost: number) => `$${cost}` }
      : { label: 'peak context, tokens', tickFormat: '~s' };
  const options: Plot.PlotOptions = {
    height: 300,
    marginTop: 28,
    x: { ...x, domain: [0, widest], ticks: 4 },
    y: { domain: [0, 1], label: headline, tickFormat: '.0%', grid: true },
    marks: [
      Plot.line([...edge, ...last], {
        x: 'cost',
        y: 'value',
        curve: 'step-after',
        strokeDasharray: '4 3',
        stroke: 'var(--accent)',
      }),
      Plot.ruleX(spots, {
        x: 'cost',
        y1: ({ interval }: Point) => interval[0],
        y2: ({ interval }: Point) => interval[1],
        strokeOpacity: 0.6,
      }),
      Plot.dot(solid, { ...dot, fill: 'currentColor' }),
      Plot.dot(hollow, { ...dot, stroke: 'currentColor', fill: 'var(--page)' }),
      ...[false, true].map((left) =>
        Plot.text(
          spots.filter((spot) => crowded(spot) === left),
          {
            x: 'cost',
            y: 'value',
            text: 'label',
            dx: left ? -8 : 8,
            dy: -7,
            textAnchor: left ? 'end' : 'start',
            fontWeight: 'bold',
          },
        ),
      ),
    ],
  };
  return chart(options, `${headline} against ${x.label}`);
}

export interface Step {
  /** The turn, plus a fraction for the call's place in it. */
  turn: number;
  context: number;
  spent: number;
  rewrite: boolean;
  /** Under half of the request was read from the cache. */
  miss: boolean;
}

export function stepsOf({ trace }: Replay, sheet: PriceSheet): Step[] {
  const priced = priceTrace(trace, sheet);
  const turns = Map.groupBy(
    trace.calls.filter(({ purpose }) => purpose === 'agent'),
    ({ turn }) => turn,
  );
  let spent = 0;
  let previous: number | undefined;
  return trace.calls.flatMap((call, index) => {
    const { usage, costUsd } = priced[index] as (typeof priced)[number];
    spent += costUsd;
    const own = turns.get(call.turn) ?? [];
    if (call.purpose !== 'agent') return [];
    // A node's parent comes before it, so the walk can stop once it has passed the last request.
    let node: number | null = call.prompt;
    while (node !== null && node > (previous ?? node)) node = trace.nodes[node]?.[0] ?? null;
    const later = previous !== undefined;
    const rewrite = later && node !== previous;
    previous = call.prompt;
    return [
      {
        turn: call.turn + own.indexOf(call) / own.length,
        context: usage.input,
        spent,
        rewrite,
        miss: later && usage.cacheRead < usage.input / 2,
      },
    ];
  });
}

const thinned = (steps: readonly Step[]): Step[] =>
  steps.filter(
    (_, index) => index % Math.ceil(steps.length / MOST_POINTS) === 0 || index === steps.length - 1,
  );

const TIMELINES = {
  context: {
    label: 'context, tokens',
    tickFormat: '~s',
    event: 'rewrite',
    style: { symbol: 'triangle', fill: 'var(--accent)' },
  },
  spent: {
    label: 'cost so far',
    tickFormat: (cost: number) =>
      cost < 0.01 ? `$${cost}` : dollars(cost).replace(/(\.\d\d)0+$/, '$1'),
    event: 'miss',
    style: { symbol: 'times', stroke: 'var(--warn)' },
  },
} as const;

export function timelineChart(
  steps: readonly Step[],
  { y, reference, top }: { y: 'context' | 'spent'; reference: readonly Step[]; top: number },
): Markup {
  const { label, tickFormat, event, style } = TIMELINES[y];
  const events = thinned(steps.filter((step) => step[event]));
  const options: Plot.PlotOptions = {
    height: 170,
    marginTop: 26,
    x: { label: 'turn', ticks: 5 },
    y: { domain: [0, top], label, ticks: 3, grid: true, tickFormat },
    marks: [
      Plot.line(thinned(reference), { x: 'turn', y, strokeDasharray: '2 3', strokeOpacity: 0.55 }),
      Plot.line(thinned(steps), { x: 'turn', y }),
      Plot.dot(events, { x: 'turn', y, r: 2.5, ...style }),
    ],
  };
  return chart(options, `${label}, by turn`);
}
