import { estimate } from './memory.ts';
import type { Excerpt, Passage, Term, Text } from './terms.ts';
import type { Weighed } from './worth.ts';

export interface Choice {
  excerpts: Excerpt[];
  /** Names from what is left out, each with the subject under which to look for it, which may say it. */
  names: { name?: string; subject: string }[];
  /** An estimate. */
  tokens: number;
  /** The least that a token had to be worth. */
  price: number;
}

export const NOTHING: Choice = { excerpts: [], names: [], tokens: 0, price: 1 };

/** Tokens of the marks around a passage and around a text. */
const MARKS = { passage: 4, text: 8 };
/** A heading soon serves several excerpts, so the first pays only this share of it. */
const HEADING_SHARE = 0.3;
/** A name without its line only says where to look, so a list of them must not crowd out the text. */
const NAMES_SHARE = 1 / 3;
const LOWEST_PRICE = 1e-9;
const HALVINGS = 10;

export const tokensOf = ({ passage, from, to }: Excerpt): number =>
  passage.lines.slice(from, to).reduce((sum, line) => sum + estimate(line), MARKS.text) +
  estimate(passage.source.subject);

/**
 * Gives the best choice within a number of tokens. All that is worth a price for each token is taken,
 * and the price rises until that fits. A line or a name counts once, wherever it is shown.
 */
export function chooser(weighed: Weighed, lowest = LOWEST_PRICE): (tokens: number) => Choice {
  const byDensity = <Item extends { density: number }>(items: Item[], least: number): Item[] =>
    items.filter(({ density }) => density >= least).sort((a, b) => b.density - a.density);
  const nameWorth = new Map(weighed.names.map(({ name, worth }) => [name, worth]));
  const passages = byDensity(
    weighed.passages.map(({ passage, lines, own }) => {
      const cost = passage.tokens + MARKS.passage;
      return { passage, lines, own, cost, density: lines.reduce((a, b) => a + b, own) / cost };
    }),
    lowest / 2,
  );
  const names = byDensity(
    weighed.names.map(({ name, passage, worth }) => {
      const cost = estimate(name.text);
      return { name, passage, worth, cost, density: worth / cost };
    }),
    lowest,
  );
  const statements = byDensity(
    weighed.statements.map(({ line, excerpt, worth }) => {
      const cost = estimate(excerpt.passage.lines[excerpt.from] as string) + MARKS.passage;
      return { line, excerpt, worth, cost, density: worth / cost };
    }),
    lowest,
  );

  /** Stops once it is past `most` tokens. */
  const at = (price: number, most: number): Choice => {
    const choice: Choice = { excerpts: [], names: [], tokens: 0, price };
    const [taken, texts, subjects] = [new Set<Term>(), new Set<Text>(), new Set<string>()];
    const headingOf = ({ subject }: Text): number =>
      subjects.has(subject) ? 0 : estimate(subject) + 3;
    const head = ({ subject, names: own }: Text): void => {
      subjects.add(subject);
      for (const name of own) taken.add(name);
    };
    for (const { passage, lines, own, cost, density } of passages) {
      // Its names can make up for half of the price.
      if (density < price / 2 || choice.tokens > most) break;
      const { source, telling } = passage;
      let worth = own;
      for (const [index, line] of telling.entries())
        if (!taken.has(line)) worth += lines[index] as number;
      // A name adds no more than it would cost to list.
      for (const name of passage.names)
        if (!taken.has(name))
          worth += Math.min(nameWorth.get(name) ?? 0, price * estimate(name.text));
      const heading = headingOf(source) + (texts.has(source) ? 0 : MARKS.text);
      if (worth < price * (cost + heading * HEADING_SHARE)) continue;
      choice.excerpts.push({ passage, from: 0, to: passage.lines.length });
      choice.tokens += cost + heading;
      texts.add(source);
      head(source);
      for (const line of telling) taken.add(line);
      for (const name of passage.names) taken.add(name);
    }
    for (const { line, excerpt, worth, cost, density } of statements) {
      if (density < price || choice.tokens > most) break;
      const { source } = excerpt.passage;
      const heading = headingOf(source) + (texts.has(source) ? 0 : MARKS.text);
      if (taken.has(line) || worth < price * (cost + heading * HEADING_SHARE)) continue;
      choice.excerpts.push(excerpt);
      choice.tokens += cost + heading;
      texts.add(source);
      head(source);
      for (const term of [line, ...line.names]) taken.add(term);
    }
    const end = Math.min(most, choice.tokens + most * NAMES_SHARE);
    for (const { name, passage, worth, cost, density } of names) {
      if (density < price || choice.tokens > end) break;
      if (taken.has(name)) continue;
      const isListed = ({ source }: Passage): boolean => subjects.has(source.subject);
      const { source } = [passage, ...name.holders.slice(-8)].find(isListed) ?? passage;
      const heading = headingOf(source);
      if (worth < price * (cost + heading * HEADING_SHARE)) continue;
      head(source);
      const isHeading = taken.has(name);
      choice.names.push({ name: isHeading ? undefined : name.text, subject: source.subject });
      choice.tokens += heading + (isHeading ? 0 : cost);
      for (const part of name.names) taken.add(part);
    }
    return choice;
  };

  return (tokens) => {
    let best = at(lowest, tokens);
    if (best.tokens <= tokens) return best;
    best = NOTHING;
    let [low, high] = [lowest, 1];
    for (let step = 0; step < HALVINGS; step++) {
      const choice = at(Math.sqrt(low * high), tokens);
      if (choice.tokens > tokens) low = choice.price;
      else [best, high] = [choice, choice.price];
    }
    return best;
  };
}
