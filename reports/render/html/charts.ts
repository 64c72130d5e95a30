import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { priceTrace } from '../../../core/pricing/ledger.ts';
import { unpriced } from '../../../core/pricing/prices.ts';
import type { Manifest, Replay } from '../../../core/records/bundle.ts';
import type { Overflow } from '../../../core/records/overflow.ts';
import { dollars } from '../../format.ts';
import { cacheBreaks } from '../../stats/cache-breaks.ts';
import { placeLabels } from './labels.ts';
import { type Markup, trusted } from './markup.ts';

// Narrow enough to be read on a phone. Shape and labels carry the meaning, so colour is not needed.
const WIDTH = 360;
const MOST_POINTS = 120;
const MOST_EVENTS = 40;
const LABEL_CHARS = 24;

const tokensText = new Intl.NumberFormat('en-US', { notation: 'compact' }).format;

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
  for (const shape of figure.querySelectorAll('path'))
    for (const name of ['d', 'transform'].filter((one) => shape.hasAttribute(one)))
      shape.setAttribute(name, shape.getAttribute(name)?.replace(/(\.\d)\d+/g, '$1') ?? '');
  return trusted(figure.outerHTML);
}

export interface Point {
  name: string;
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

const shortened = (name: string): string =>
  name.length > LABEL_CHARS
    ? `${name.slice(0, LABEL_CHARS / 2 - 1)}…${name.slice(-LABEL_CHARS / 2)}`.toWellFormed()
    : name;

export function tradeOffChart(
  points: readonly Point[],
  { headline, axis }: { headline: string; axis: 'cost' | 'context' },
): Markup {
  const { solid = [], hollow = [] } = Object.groupBy(points, ({ counts }) =>
    counts ? 'solid' : 'hollow',
  );
  const at = { x: 'cost', y: 'value' };
  const edge = frontier(points);
  const widest = Math.max(...points.map(({ cost }) => cost)) * 1.15;
  const last = edge.slice(-1).map((point) => ({ ...point, cost: widest }));
  // Tall enough for every label to find a place.
  const frame = { width: 390, height: Math.max(250, 19 * points.length) };
  const margins = { marginTop: 46, marginRight: 14, marginBottom: 38, marginLeft: 42 };
  const costAt = (x: number): number => (x / frame.width) * widest;
  const valueAt = (y: number): number => 1 - y / frame.height;
  const labels = placeLabels(
    points.map(({ name, cost, value }) => ({
      label: shortened(name),
      x: (cost / widest) * frame.width,
      y: (1 - value) * frame.height,
    })),
    frame,
  );
  const x =
    axis === 'cost'
      ? { label: 'cost a turn', tickFormat: (cost: number) => `$${cost}` }
      : { label: 'peak context, tokens', tickFormat: tokensText };
  const options: Plot.PlotOptions = {
    ...margins,
    width: frame.width + margins.marginLeft + margins.marginRight,
    height: frame.height + margins.marginTop + margins.marginBottom,
    x: { ...x, domain: [0, widest], ticks: 4 },
    y: { domain: [0, 1], label: headline, tickFormat: '.0%', grid: true, ticks: 5 },
    marks: [
      Plot.line([...edge, ...last], {
        ...at,
        curve: 'step-after',
        strokeDasharray: '4 3',
        stroke: 'var(--accent)',
      }),
      Plot.ruleX(points, {
        x: 'cost',
        y1: ({ interval }: Point) => interval[0],
        y2: ({ interval }: Point) => interval[1],
        strokeOpacity: 0.2,
        strokeWidth: 3,
      }),
      Plot.link(labels, {
        x1: ({ dot }) => costAt(dot.x),
        y1: ({ dot }) => valueAt(dot.y),
        x2: ({ edge }) => costAt(edge.x),
        y2: ({ edge }) => valueAt(edge.y),
        strokeWidth: 0.7,
      }),
      Plot.dot(hollow, { ...at, r: 4.5, stroke: 'currentColor', fill: 'var(--page)' }),
      Plot.dot(solid, { ...at, r: 4.5, fill: 'var(--accent)' }),
      Plot.text(labels, {
        x: ({ centre }) => costAt(centre.x),
        y: ({ centre }) => valueAt(centre.y),
        text: 'label',
        className: 'labels',
        fontFamily: 'monospace',
        fill: 'currentColor',
        stroke: 'var(--page)',
      }),
    ],
  };
  return chart(options, `${headline} against ${x.label}`);
}

export interface Step {
  /** From 1. An agent's turn holds dozens of calls, and a whole log may be one turn. */
  call: number;
  /** In the tokens that the window is counted in. */
  context: number;
  /** NaN where it has no price. */
  spent: number;
  rewrite: boolean;
  /** Under half of the request was read from the cache. */
  miss: boolean;
}

export function stepsOf({ trace }: Replay, { prices: [sheet], model, tokensOf }: Manifest): Step[] {
  const sized = priceTrace(trace, unpriced(tokensOf ?? model));
  const priced = sheet && priceTrace(trace, sheet);
  const rewrites = new Set(cacheBreaks(trace).map(({ call }) => call));
  const steps: Step[] = [];
  let spent = 0;
  for (const [index, call] of trace.calls.entries()) {
    const { usage, costUsd = Number.NaN } = priced?.[index] ?? {};
    spent += costUsd;
    if (call.purpose !== 'agent') continue;
    steps.push({
      call: steps.length + 1,
      context: sized[index]?.usage.input ?? 0,
      spent,
      rewrite: rewrites.has(steps.length + 1),
      miss: steps.length > 0 && usage !== undefined && usage.cacheRead < usage.input / 2,
    });
  }
  return steps;
}

/** About `most` of the steps: the lowest and highest of each stretch, so that no peak is lost. */
function thinned(steps: readonly Step[], y: 'context' | 'spent', most = MOST_POINTS): Step[] {
  if (steps.length <= most) return [...steps];
  const stretches = Map.groupBy(steps, (_, index) => Math.floor((index * most) / 2 / steps.length));
  return [...stretches.values()].flatMap((stretch) => {
    const sorted = stretch.toSorted((a, b) => a[y] - b[y]);
    return stretch.filter((step) => step === sorted[0] || step === sorted.at(-1));
  });
}

const TIMELINES = {
  context: {
    label: 'context, tokens',
    tickFormat: tokensText,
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

interface Timeline {
  y: 'context' | 'spent';
  reference: readonly Step[];
  /** The ends of the axes, which all presets share. */
  top: number;
  calls: number;
  window?: number;
  overflow?: Overflow;
}

export function timelineChart(
  steps: readonly Step[],
  { y, reference, top, calls, window, overflow }: Timeline,
): Markup {
  const { label, tickFormat, event, style } = TIMELINES[y];
  const at = { x: 'call', y };
  const events = steps.filter((step) => step[event]);
  const limits = window ? [window] : [];
  const refused = overflow ? [{ call: overflow.call, context: overflow.tokens }] : [];
  const warn = 'var(--warn)';
  const options: Plot.PlotOptions = {
    height: 170,
    marginTop: 26,
    x: { label: 'call', domain: [0, calls], ticks: Math.min(5, calls), tickFormat: 'd' },
    y: { domain: [0, top], label, ticks: 3, grid: true, tickFormat },
    marks: [
      Plot.ruleY(limits, { stroke: warn, className: 'window' }),
      Plot.text(limits, {
        y: (limit) => limit,
        text: () => 'window',
        frameAnchor: 'left',
        dx: 4,
        dy: 8,
        fill: warn,
      }),
      Plot.line(thinned(reference, y), { ...at, strokeDasharray: '2 3', strokeOpacity: 0.55 }),
      Plot.line(thinned(steps, y), at),
      // A line of one call has no length.
      Plot.dot(steps.slice(-1), { ...at, r: 2.5, fill: 'currentColor' }),
      Plot.dot(thinned(events, y, MOST_EVENTS), { ...at, r: 2.5, ...style }),
      overflow && Plot.line([...steps.slice(-1), ...refused], { ...at, stroke: warn }),
      Plot.dot(refused, { ...at, r: 4, symbol: 'square', fill: warn, className: 'refused' }),
    ],
  };
  return chart(options, `${label}, by call`);
}
