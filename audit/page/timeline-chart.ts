import { whole } from '../../reports/format.ts';
import { html, type Markup } from '../../reports/render/html/markup.ts';
import { FILLS, type TimelinePoint } from '../audit.ts';
import { contextOf } from './timeline.ts';

const FILL_NAMES = {
  prompt: 'system prompt and tool list',
  summary: 'summary, and what came with it',
  user: "the user's messages",
  agent: "the agent's replies",
  tool: 'tool results',
};
/** Each kind has a line of its own above the chart, so that none hides another. */
const MARKS = {
  compaction: { sign: '▼', name: 'compaction', y: -2 },
  break: { sign: '×', name: 'cache break', y: -14 },
  pause: { sign: '○', name: 'cache expired in a pause', y: -26 },
};
const HEIGHT = 200;

export const timelineKey = (): Markup =>
  html`<ul class="key">${FILLS.map((fill, index) => html`<li><i class="swatch fill-${index}"></i>${FILL_NAMES[fill]}</li>`)}${Object.values(MARKS).map(({ sign, name }) => html`<li><b>${sign}</b> ${name}</li>`)}</ul>`;

/** Multiples of 1, 2 or 5 times a power of ten: four at most. */
function ticks(top: number): number[] {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(top / 4)));
  const step = power * ([1, 2, 5].find((times) => top / (times * power) < 5) ?? 10);
  return Array.from({ length: Math.floor(top / step) }, (_, index) => (index + 1) * step);
}

const short = (count: number): string =>
  count >= 1e6 ? `${count / 1e6}M` : count >= 1e3 ? `${count / 1e3}k` : `${count}`;
const place = (share: number): string => `${(share * 100).toFixed(1)}%`;

/** Only the areas stretch with the page, so the labels keep their size on a phone. */
export function timelineChart(points: TimelinePoint[]): Markup {
  const start = Math.max(
    0,
    (points[0]?.call ?? 1) - Math.max(1, (points[1]?.call ?? 0) - (points[0]?.call ?? 0)),
  );
  const end = points.at(-1)?.call ?? 1;
  const span = Math.max(1, end - start);
  const top = Math.max(1, ...points.map(contextOf));
  const across = (call: number): string => place((call - 0.5 - start) / span);

  const areas = FILLS.map((_, index) => {
    const heights = points.map((point) =>
      Math.round(
        HEIGHT * (1 - contextOf({ ...point, tokens: point.tokens.slice(0, index + 1) }) / top),
      ),
    );
    const steps = points.map(
      ({ call }, at) =>
        `${heights[at] === heights[at - 1] ? '' : `V${heights[at]}`}${heights[at] === heights[at + 1] ? '' : `H${call}`}`,
    );
    return html`<path class="fill-${index}" d="M${start} ${HEIGHT}${steps}V${HEIGHT}z"/>`;
  }).reverse();
  const levels = ticks(top).map((tokens) => {
    const y = place(1 - tokens / top);
    return html`<line x2="100%" y1="${y}" y2="${y}"/><text x="-4" y="${y}" dy="4" text-anchor="end">${short(tokens)}</text>`;
  });
  const calls = ticks(end)
    .filter((call) => call > start)
    .map((call) => html`<text x="${across(call)}" y="100%" dy="15">${whole(call)}</text>`);
  const marks = points.map(
    ({ call, mark, note }) =>
      mark &&
      html`<text class="mark" x="${across(call)}" y="${MARKS[mark].y}">${MARKS[mark].sign}<title>${note}</title></text>`,
  );
  const label = `Context by call, up to call ${whole(end)}. It peaks at ${whole(top)} tokens.`;
  const notes = points.flatMap(({ mark, note }) =>
    mark ? [html`<li><b aria-hidden="true">${MARKS[mark].sign}</b> ${note}</li>`] : [],
  );
  return html`<div class="timeline"><svg role="img" aria-label="${label}" text-anchor="middle"><svg viewBox="${start} 0 ${span} ${HEIGHT}" preserveAspectRatio="none">${areas}</svg>${levels}<text x="-4" y="100%" dy="15" text-anchor="end">call</text>${calls}${marks}</svg></div>${notes.length > 0 && html`<details><summary>What the marks say</summary><ul class="events">${notes}</ul></details>`}`;
}
