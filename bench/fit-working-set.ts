// Fits the weights of working_set on every other log of a folder, and prints strategies/working-set/weights.ts.
// Its labels are its own: whether a line or a name next turns up in one of the agent's calls, and how soon.
// Usage: node bench/fit-working-set.ts FOLDER
import { createRequire } from 'node:module';
import type { Message } from '../core/message.ts';
import { loadDataset } from '../datasets/load.ts';
import { attentionOf } from '../strategies/working-set/attention.ts';
import { Memory } from '../strategies/working-set/memory.ts';
import type { Term } from '../strategies/working-set/terms.ts';
import { WEIGHTS } from '../strategies/working-set/weights.ts';
import { weigh } from '../strategies/working-set/worth.ts';

const { jStat } = createRequire(import.meta.url)('jstat');

type Kind = keyof typeof WEIGHTS;
interface Row {
  features: number[];
  label: number;
  weight: number;
}
interface Occurrence {
  place: number;
  time: number;
  credit: number;
}

/** A use this many calls ahead counts 1/e, since a batch lasts about so long. */
const PATIENCE = 15;
const EVERY = { call: 4, unused: 23 };
const RIDGE = 2;

/** Where each term turns up. The terms that one call reuses share a credit, so a long edit is not many. */
function occurrencesOf(messages: readonly Message[], memory: Memory): Map<Term, Occurrence[]> {
  const all = new Map<Term, Occurrence[]>();
  let time = 0;
  for (const [place, { role }] of messages.entries()) {
    if (role === 'assistant') time++;
    const passages = memory.read(messages, place).flatMap((text) => text.passages);
    const written = passages.filter(({ source }) => source.voice === 'call');
    const lines = new Set(
      written.flatMap(({ telling }) => telling).filter((line) => all.has(line)),
    );
    const inLines = new Set([...lines].flatMap((line) => line.names));
    const names = new Set(
      written
        .flatMap((passage) => passage.names)
        .filter((name) => all.has(name) && !inLines.has(name)),
    );
    for (const term of new Set(
      passages.flatMap((passage) => [...passage.telling, ...passage.names]),
    )) {
      const credit = ([lines, names].find((kind) => kind.has(term))?.size ?? Infinity) ** -0.5;
      if (!all.has(term)) all.set(term, []);
      all.get(term)?.push({ place, time, credit });
    }
  }
  return all;
}

function rowsOf(messages: readonly Message[], kind: Kind): Row[] {
  const [memory, rows] = [new Memory(), [] as Row[]];
  const occurrences = occurrencesOf(messages, memory);
  let [calls, unused] = [0, 0];
  for (const [place, { role }] of messages.entries()) {
    if (role !== 'assistant' || ++calls % EVERY.call !== 0 || place < 20) continue;
    const isAsking = messages[place - 1]?.role === 'user';
    memory.follow(messages, place - Number(isAsking));
    const attention = attentionOf(memory, isAsking ? memory.read(messages, place - 1) : []);
    const observe = (own: Kind, term: Term, features: number[]): void => {
      // The last two exchanges stay in view whatever they are worth.
      if (own !== kind || memory.time - term.seenAt < 2) return;
      const next = occurrences.get(term)?.find((later) => later.place >= place);
      const wait = (next?.time ?? Infinity) - memory.time - 1;
      const label = next && wait < 3 * PATIENCE ? next.credit * Math.exp(-wait / PATIENCE) : 0;
      if (label > 0) rows.push({ features, label, weight: 1 });
      else if (unused++ % EVERY.unused === 0) rows.push({ features, label, weight: EVERY.unused });
    };
    const texts = memory.texts.flat().filter(({ isReplaced }) => !isReplaced);
    weigh(texts, { memory, attention, shown: new Set(), observe });
  }
  return rows;
}

/** Poisson regression by Newton's method, in steps that cannot overshoot far. */
function regress(rows: readonly Row[]): number[] {
  const dot = (a: number[], b: number[]): number =>
    a.reduce((sum, x, at) => sum + x * (b[at] as number), 0);
  let weights = (rows[0] as Row).features.map((_, at): number => (at === 0 ? -6 : 0));
  for (let round = 0; round < 25; round++) {
    const slope = weights.map((weight, at) => (at === 0 ? 0 : -RIDGE * weight));
    const curve = weights.map((_, i) =>
      weights.map((_, j): number => (i === j && i > 0 ? RIDGE : 0)),
    );
    for (const { features, label, weight } of rows) {
      const expected = Math.exp(dot(features, weights));
      features.forEach((x, i) => {
        if (x === 0) return;
        slope[i] = (slope[i] as number) + weight * (label - expected) * x;
        const line = curve[i] as number[];
        for (let j = 0; j < line.length; j++)
          line[j] = (line[j] as number) + weight * expected * x * (features[j] as number);
      });
    }
    const step: number[] = jStat.inv(curve).map((line: number[]) => dot(line, slope));
    const furthest = rows.reduce(
      (most, { features }) => Math.max(most, Math.abs(dot(features, step))),
      0,
    );
    weights = weights.map(
      (weight, at) => weight + (step[at] as number) / Math.max(1, furthest / 3),
    );
    if (furthest < 0.01) break;
  }
  return weights.map((weight) => Number(weight.toFixed(2)));
}

const { sessions } = await loadDataset(process.argv[2] ?? '.', { plant: 0 });
const half = sessions
  .filter(({ recorded }) => !recorded?.parent)
  .sort((a, b) => (a.id < b.id ? -1 : 1))
  .filter((_, position) => position % 2 === 0);
// Lines first, since their weights find the passage that a name is judged in.
for (const kind of ['line', 'name'] as const)
  WEIGHTS[kind] = regress(half.flatMap(({ messages }) => rowsOf(messages, kind)));
console.log(
  '// Printed by bench/fit-working-set.ts. They are in the order of the features in worth.ts.',
);
console.log(`export const WEIGHTS = ${JSON.stringify(WEIGHTS)};`);
