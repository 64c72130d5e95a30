// How likely a line or a name is to be written in one of the next calls: a log-linear model of when it
// came up, and of how near it lies to what the agent is doing. bench/fit-working-set.ts fits the weights.

import { type Attention, weightOf } from './attention.ts';
import type { Memory } from './memory.ts';
import type { Excerpt, Passage, Text } from './terms.ts';
import { NEVER, type Term } from './terms.ts';
import { WEIGHTS } from './weights.ts';

export interface Weighed {
  /** With the worth of each of its telling lines, and of the passage apart from those. */
  passages: { passage: Passage; lines: number[]; own: number }[];
  /** With the passage in which each is most at home. */
  names: { name: Term; passage: Passage; worth: number }[];
  statements: { line: Term; excerpt: Excerpt; worth: number }[];
}

export interface Scene {
  memory: Memory;
  attention: Attention;
  /** What the request shows anyway is worth nothing more. */
  shown: ReadonlySet<Term>;
  /** Sees each term's features, to fit the weights. */
  observe?(kind: keyof typeof WEIGHTS, term: Term, features: number[]): void;
}

const { log, log1p, exp, max, min } = Math;
/** The logarithm of an age past which all are alike: about 400 calls. */
const LONG_AGO = 6;
/** A line that stands in more messages is boilerplate, and says nothing of where the agent is. */
const COMMON = 6;
/** A call that lacks a name seldom lacks anything else, while the lines of an edit go missing together. */
const NAME_WEIGHT = 2;

function dot(weights: readonly number[], features: readonly number[], from = 0): number {
  let sum = 0;
  for (let at = 0; at < features.length; at++)
    sum += (weights[from + at] as number) * (features[at] as number);
  return sum;
}

const since = (time: number, { memory }: Scene): number => min(LONG_AGO, log1p(memory.time - time));

/** Near 1 where one of its lines has just come up again, as in an edit or a search. */
function touchOf({ telling, source }: Passage, { memory }: Scene): number {
  let touch = 0;
  for (const { seenAt, seen } of telling)
    if (seenAt > source.time && seen < COMMON) touch = max(touch, 3 / (3 + memory.time - seenAt));
  return touch;
}

function featuresOfText(text: Text, scene: Scene): number[] {
  const { voice, files, passages, time } = text;
  const { memory, attention } = scene;
  const latest = (read: (file: Term) => number): number =>
    files.reduce((most, file) => max(most, read(file)), NEVER);
  const mean = (read: (passage: Passage) => number): number =>
    passages.reduce((sum, passage) => sum + read(passage), 0) / passages.length;
  const [usedAt, editedAt] = [latest((file) => file.usedAt), latest((file) => file.editedAt)];
  const fileWords = files.flatMap((file) => file.words);
  return [
    1,
    Number(voice === 'user'),
    Number(voice === 'agent'),
    Number(voice === 'call'),
    since(time, scene),
    voice === 'call' ? since(time, scene) : 0,
    Number(text.place >= attention.turn),
    log(passages.length),
    log1p(mean(({ words }) => weightOf(words, attention.task))),
    mean((passage) => touchOf(passage, scene)),
    // Its file: when the agent last turned to it, changed it or spoke of it, and how often.
    Number(files.length > 0),
    since(max(usedAt, time), scene),
    Number(usedAt > time),
    Number(usedAt === memory.time),
    since(editedAt, scene),
    Number(editedAt >= memory.time - 1),
    since(
      latest((file) => file.names[0]?.saidAt ?? NEVER),
      scene,
    ),
    log1p(
      max(
        0,
        latest((file) => file.used),
      ),
    ),
    log1p(weightOf(fileWords, attention.task)),
  ];
}

const featuresOfPassage = (passage: Passage, scene: Scene): number[] => [
  log1p(weightOf(passage.words, scene.attention.now)),
  touchOf(passage, scene),
  log1p(passage.words.length),
  passage.index / passage.source.passages.length,
  Number(passage.at !== undefined),
  Number(passage.piece !== undefined),
  Number(/^\s/.test(passage.lines[0] ?? '')),
];

const featuresOfLine = (line: Term, { source }: Passage, scene: Scene): number[] => [
  log(line.seen),
  since(line.seenAt, scene),
  log1p(line.used),
  since(line.usedAt, scene),
  Number(line.editedAt > source.time),
  log(line.text.length),
];

const featuresOfName = (name: Term, scene: Scene): number[] => [
  log(name.seen),
  log(name.holders.length),
  since(name.seenAt, scene),
  log1p(name.used),
  since(name.usedAt, scene),
  since(name.saidAt, scene),
  log(name.text.length),
  Number(name.text.length < 10),
  Number(name.text.includes('/')),
  Number(name.text.includes('.')),
  Number(name.text.includes('-')),
  Number(name.hasDigit),
  Number(name.text.includes('/') && name.text.includes('.')),
];

/** Weighs the passages of these texts, and the names in them. */
export function weigh(texts: Iterable<Text>, scene: Scene): Weighed {
  const { shown, observe } = scene;
  const weighed: Weighed = { passages: [], names: [], statements: [] };
  const homes = new Map<Term, { passage: Passage; score: number; features: number[] }>();
  for (const text of texts) {
    let ofText: number[] | undefined;
    for (const passage of text.passages) {
      const isShown = (term: Term): boolean => shown.has(term);
      if (passage.isRepeated || (passage.telling.every(isShown) && passage.names.every(isShown)))
        continue;
      ofText ??= featuresOfText(text, scene);
      const features = ofText.concat(featuresOfPassage(passage, scene));
      const base = dot(WEIGHTS.line, features);
      const lines = passage.telling.map((line) => {
        if (shown.has(line)) return 0;
        const own = featuresOfLine(line, passage, scene);
        observe?.('line', line, features.concat(own));
        return exp(base + dot(WEIGHTS.line, own, features.length));
      });
      // A heading shows the call's short arguments.
      if (text.voice !== 'call' || !text.subject.includes(passage.lines.join('\n')))
        weighed.passages.push({ passage, lines, own: 0 });
      // By the lines' weights, so that a name's home does not depend on the weights that it is to fit.
      const home = { passage, score: base, features };
      for (const name of passage.names)
        if (!shown.has(name) && base >= (homes.get(name)?.score ?? -Infinity))
          homes.set(name, home);
    }
  }
  for (const [name, { passage, features }] of homes) {
    const own = featuresOfName(name, scene);
    observe?.('name', name, features.concat(own));
    const worth =
      NAME_WEIGHT * exp(dot(WEIGHTS.name, features) + dot(WEIGHTS.name, own, features.length));
    weighed.names.push({ name, passage, worth });
  }
  return weighed;
}
