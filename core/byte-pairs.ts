/** Each token's rank, by its bytes as a string of one character a byte. */
export type Ranks = ReadonlyMap<string, number>;

/** Reads js-tiktoken's table: lines of a mark, the first rank, and tokens in base64. */
export function readRanks(table: string): Ranks {
  const ranks = new Map<string, number>();
  for (const line of table.split('\n')) {
    const [, first, ...tokens] = line.split(' ');
    let rank = Number(first);
    for (const token of tokens) ranks.set(atob(token), rank++);
  }
  return ranks;
}

/** How many tokens a piece makes, as the adjacent pair of the lowest rank is merged again and again. */
export function countMerged(piece: string, ranks: Ranks): number {
  const bytes = Buffer.from(piece).toString('latin1');
  if (ranks.has(bytes)) return 1;
  const parts = bytes.split('');
  const rankAt = (index: number): number =>
    (index + 1 < parts.length ? ranks.get(`${parts[index]}${parts[index + 1]}`) : undefined) ??
    Infinity;
  const pairs = parts.map((_, index) => rankAt(index));
  for (let best = Math.min(...pairs); best < Infinity; best = Math.min(...pairs)) {
    const index = pairs.indexOf(best);
    parts.splice(index, 2, `${parts[index]}${parts[index + 1]}`);
    pairs.splice(index, 2, rankAt(index));
    if (index > 0) pairs[index - 1] = rankAt(index - 1);
  }
  return parts.length;
}
