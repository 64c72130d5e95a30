type Spot = { x: number; y: number };
type Box = Spot & { width: number };

/** Of a 12px monospace face, whose width is known without a browser. */
const CHAR_WIDTH = 7.3;
const LINE = 15;
const STEP = 5;
/** The room around a dot, so that a label's line to it shows. */
const DOT = 18;

const meet = (a: Box, b: Box, height: number): boolean =>
  Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < height;

/** The point of a label's edge that is nearest to a spot. */
const edgeOf = ({ x, y, width }: Box, spot: Spot): Spot => ({
  x: Math.min(x + width / 2, Math.max(x - width / 2, spot.x)),
  y: Math.min(y + LINE / 2, Math.max(y - LINE / 2, spot.y)),
});

/** Gives each label the nearest place in the frame that covers no dot and no other label. In pixels. */
export function placeLabels(
  dots: readonly (Spot & { label: string })[],
  frame: { width: number; height: number },
): { label: string; dot: Spot; centre: Spot; edge: Spot }[] {
  const taken: Box[] = [];
  const marks = dots.map((dot) => ({ ...dot, width: DOT }));
  return dots.map(({ label, ...dot }) => {
    const width = label.length * CHAR_WIDTH + 6;
    let best = { box: { ...dot, width }, distance: Number.POSITIVE_INFINITY };
    for (let y = -LINE; y <= frame.height - LINE / 2; y += STEP)
      for (let x = width / 2; x <= frame.width - width / 2; x += STEP) {
        const box = { x, y, width };
        const edge = edgeOf(box, dot);
        // Beside its dot reads better than above or below it, where the interval runs.
        const distance = Math.hypot(edge.x - dot.x, edge.y - dot.y) + Math.abs(y - dot.y) / 2;
        const isFree = (): boolean =>
          !taken.some((other) => meet(box, other, LINE)) &&
          !marks.some((mark) => meet(box, mark, DOT));
        if (distance < best.distance && isFree()) best = { box, distance };
      }
    taken.push(best.box);
    return { label, dot, centre: best.box, edge: edgeOf(best.box, dot) };
  });
}
