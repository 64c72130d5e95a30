/** How a window is shared out, in tokens. */
export interface Shares {
  window: number;
  /** What an eviction cuts the context down to. The further below the window, the rarer the rewrites. */
  target: number;
  /** The recent messages, which an eviction leaves alone. */
  tail: number;
  notes: number;
  recall: number;
}

export function sharesOf(window: number): Shares {
  const share = (part: number, most: number): number => Math.floor(Math.min(window * part, most));
  return {
    window,
    target: Math.floor(window * 0.55),
    tail: share(0.12, 12_000),
    notes: share(0.24, 12_000),
    recall: share(0.07, 3000),
  };
}
