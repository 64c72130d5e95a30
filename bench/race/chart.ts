import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import type { Result } from './measure.ts';
import { percent } from './table.ts';

const [WIDTH, HEIGHT] = [860, 520];
const MARGIN = { marginTop: 72, marginRight: 30, marginBottom: 46, marginLeft: 56 };
/** A label's height, and a generous width for each of its characters, in pixels. */
const [LINE, LETTER] = [15, 7];
const GREY = '#767676';

interface Spot {
  x: number;
  y: number;
}

export interface Box extends Spot {
  width: number;
}

const overlap = (a: Box, b: Box): boolean =>
  Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < LINE;

/** The centre of each label, in pixels: the free place nearest to its dot, inside the frame. */
export function placeLabels(dots: readonly (Spot & { label: string })[]): Box[] {
  const taken: Box[] = dots.map(({ x, y }) => ({ x, y, width: 14 }));
  const isFree = (box: Box): boolean =>
    box.x - box.width / 2 > MARGIN.marginLeft &&
    box.x + box.width / 2 < WIDTH &&
    box.y > MARGIN.marginTop - LINE &&
    box.y < HEIGHT - MARGIN.marginBottom - LINE / 2 &&
    !taken.some((other) => overlap(box, other));
  return dots.map(({ x, y, label }) => {
    const width = label.length * LETTER;
    const places = Array.from({ length: HEIGHT / 4 }, (_, step) =>
      [-4 * step, 4 * step].flatMap((dy) =>
        [1, -1].map((side) => ({
          x: x + side * (width / 2 + 12 + Math.min(step, 12)),
          y: y + dy,
          width,
        })),
      ),
    ).flat();
    const box = places.find(isFree) ?? (places[0] as Box);
    taken.push(box);
    return box;
  });
}

/** Served against cost, as an SVG file. One that stops is hollow, at its figures without the limit. */
export function raceChart(results: readonly Result[], heading: string): string {
  const points = results.flatMap(({ name, limited, unlimited }) => {
    const { served, cost, over = 0 } = unlimited ?? limited ?? {};
    if (!served || !cost) return [];
    const label = unlimited ? `${name} (${percent(over)})` : name;
    return [{ label, fits: !unlimited, usd: cost.usd, ...served }];
  });
  const x = {
    domain: [0, 1.1 * Math.max(0.01, ...points.map(({ usd }) => usd))],
    range: [MARGIN.marginLeft, WIDTH - MARGIN.marginRight],
  };
  const lowest = Math.min(0.9, ...points.map(({ interval }) => interval[0]));
  const y = {
    domain: [Math.floor(lowest * 10) / 10, 1],
    range: [HEIGHT - MARGIN.marginBottom, MARGIN.marginTop],
  };
  const across = Plot.scale({ x: { type: 'linear', ...x } });
  const up = Plot.scale({ y: { type: 'linear', ...y } });
  const dots = points.map((point) => ({
    ...point,
    x: across.apply(point.usd) as number,
    y: up.apply(point.value) as number,
    colour: point.fits ? '#0b4f9c' : GREY,
  }));
  const boxes = placeLabels(dots);
  const labels = dots.map((dot, index) => {
    const box = boxes[index] as Box;
    const side = Math.sign(box.x - dot.x);
    const edge = box.x - (side * box.width) / 2;
    return { ...dot, side, atX: across.invert?.(edge), atY: up.invert?.(box.y) };
  });
  const caption = (text: string, dy: number, fontWeight: string): Plot.Markish =>
    Plot.text([text], { frameAnchor: 'top-left', dy, fontWeight });
  const figure = Plot.plot({
    document: parseHTML('<html></html>').document,
    width: WIDTH,
    height: HEIGHT,
    ...MARGIN,
    color: { type: 'identity' },
    x: { ...x, label: 'cost of all sessions', tickFormat: (usd: number) => `$${usd}` },
    y: {
      ...y,
      label: 'calls served, with 95% intervals',
      labelAnchor: 'center',
      tickFormat: '.0%',
      grid: true,
    },
    marks: [
      caption(heading, -62, 'bold'),
      caption(
        'Solid: fits. Hollow: stops in some session, and is shown with no request refused (in brackets, calls too large).',
        -44,
        'normal',
      ),
      Plot.ruleX(dots, {
        x: 'usd',
        y1: ({ interval }) => interval[0],
        y2: ({ interval }) => interval[1],
        stroke: 'colour',
        strokeOpacity: 0.35,
      }),
      Plot.link(labels, {
        x1: 'usd',
        y1: 'value',
        x2: 'atX',
        y2: 'atY',
        stroke: GREY,
        strokeWidth: 0.6,
      }),
      Plot.dot(dots, {
        x: 'usd',
        y: 'value',
        r: 4.5,
        stroke: 'colour',
        fill: ({ fits, colour }) => (fits ? colour : 'white'),
      }),
      ...[1, -1].map((side) =>
        Plot.text(
          labels.filter((label) => label.side === side),
          {
            x: 'atX',
            y: 'atY',
            dx: 2 * side,
            text: 'label',
            textAnchor: side > 0 ? 'start' : 'end',
            fill: 'colour',
            stroke: 'white',
          },
        ),
      ),
    ],
  });
  figure.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  figure.setAttribute('style', 'font-size: 12px; background: white; color: black');
  figure.setAttribute('role', 'img');
  figure.setAttribute('aria-label', `Calls served against cost: ${heading}`);
  return figure.outerHTML;
}
