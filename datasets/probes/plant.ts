import type { Probe, Session } from '../../core/dataset.ts';
import { fingerprintLines } from '../../core/io/files.ts';
import { type Message, type Role, textOf } from '../../core/message.ts';
import { type Random, seededRandom } from '../../core/random.ts';
import { createInventor, type Inventor } from './invent.ts';
import { middleOf, quotedIn } from './middle.ts';
import { RULES } from './rules.ts';
import { WORDINGS, type Wording } from './wordings.ts';

export const MOST_FACTS = 1000;
const USUAL_FACTS = 6;
const FACTS_PER_RULE = 6;
const SPOTS = ['head', 'middle', 'tail'] as const;

const KINDS = { ...WORDINGS, rule: RULES };

type FactType = keyof typeof KINDS;
type Draft = Pick<Probe, 'type' | 'question' | 'expect' | 'stale' | 'evidence'>;

interface Insertion {
  index: number;
  spot: (typeof SPOTS)[number];
  text: string;
}

interface Plot {
  messages: readonly Message[];
  random: Random;
  invent: Inventor;
  insertions: Insertion[];
  legacy: boolean;
}

/**
 * Returns the session with invented facts added to its messages, and a probe for each. Without a
 * `count`, the number follows the session's length, and an unanswerable probe is sometimes added.
 * One fact in six is a standing instruction, except with `legacy`.
 */
export function plantFacts(
  session: Session,
  { count, seed = 1, legacy = false }: { count?: number; seed?: number; legacy?: boolean } = {},
): Session {
  const { messages, tools } = session;
  const texts = [JSON.stringify(tools), ...messages.map(textOf)];
  // Seeded by content, so that renaming or reordering files leaves a baseline's probes as they are.
  const random = seededRandom(`${seed}:${fingerprintLines(texts)}`);
  const quoted = legacy ? '' : quotedIn(messages);
  const plot: Plot = {
    messages,
    random,
    invent: createInventor(texts, random, quoted),
    insertions: [],
    legacy,
  };
  const spoken = messages.filter(({ role }) => role !== 'system').length;
  const facts = count ?? Math.min(USUAL_FACTS, Math.ceil(spoken / 3));
  const types = drawTypes(plot, facts);
  // One fact falls in each equal stretch of the session, so that no depth is favoured.
  const drafts = (legacy ? types : withRules(plot, types)).map((type, stretch) =>
    plantFact(plot, type, ((stretch + random.next()) / facts) * messages.length - 0.5),
  );
  if (count === undefined && facts > 2 && random.next() < 0.5) drafts.push(plantLure(plot));
  const after = messages.length - 1;
  const insertions = Map.groupBy(plot.insertions, ({ index }) => index);
  return {
    ...session,
    messages: messages.map((message, index) =>
      withInsertions(message, insertions.get(index), quoted),
    ),
    probes: drafts.map((draft, index) => ({
      id: `planted-${index + 1}`,
      ...draft,
      after,
      inferred: false,
    })),
  };
}

/** A reply that is only calls takes no fact: with text, it would outlive a preset that removes its calls. */
function indexesOf({ messages, legacy }: Plot, roles: readonly Role[]): number[] {
  return messages.flatMap(({ role, content }, index) =>
    roles.includes(role) && (legacy || role === 'tool' || content?.trim()) ? [index] : [],
  );
}

/** The wordings that the session has messages for. An update takes two. */
function wordingsFor(plot: Plot, type: FactType): Wording[] {
  return KINDS[type].filter(
    ({ roles, update }) => indexesOf(plot, roles).length >= (update ? 2 : 1),
  );
}

function drawTypes(plot: Plot, count: number): FactType[] {
  const deck = (Object.keys(WORDINGS) as FactType[]).filter(
    (type) => wordingsFor(plot, type).length > 0,
  );
  // Tool results are most of an agent's context, so they get a double share.
  if (deck.includes('tool_fact')) deck.push('tool_fact');
  const types: FactType[] = [];
  while (deck.length > 0 && types.length < count) types.push(...plot.random.shuffle(deck));
  return types.slice(0, count);
}

function withRules(plot: Plot, types: readonly FactType[]): FactType[] {
  const count =
    wordingsFor(plot, 'rule').length > 0 ? Math.round(types.length / FACTS_PER_RULE) : 0;
  const ruled = new Set(plot.random.shuffle([...types.keys()]).slice(0, count));
  return types.map((type, stretch) => (ruled.has(stretch) ? 'rule' : type));
}

function plantFact(plot: Plot, type: FactType, depth: number): Draft {
  const { random, invent } = plot;
  const wording = random.pick(wordingsFor(plot, type));
  const places = indexesOf(plot, wording.roles);
  const index = (wording.update ? places.slice(1) : places).reduce((best, place) =>
    Math.abs(place - depth) < Math.abs(best - depth) ? place : best,
  );
  const name = invent.name();
  const [own, twin] = random.shuffle(wording.twins ?? []);
  const subject = own ? `${name} ${own}` : name;
  const value = invent[wording.value]();
  const other = invent[wording.value]();
  insert(plot, index, (wording.update ?? wording.say)(subject, value));
  const draft = {
    type: type === 'rule' ? 'preference' : type,
    question: wording.ask(subject),
    expect: [[value]],
    evidence: [index],
  };

  if (wording.update) {
    const earlier = random.pick(places.filter((place) => place < index));
    insert(plot, earlier, wording.say(subject, other));
    return { ...draft, stale: [other] };
  }
  const elsewhere = places.length > 1 ? places.filter((place) => place !== index) : places;
  const lookAlike = twin ? `${name} ${twin}` : invent.name();
  insert(plot, random.pick(elsewhere), wording.say(lookAlike, other));
  return { ...draft, stale: twin ? [other] : [] };
}

/** States a fact about one subject, and asks about another that nobody mentions. */
function plantLure(plot: Plot): Draft {
  const { random, invent } = plot;
  const wording = random.pick(wordingsFor(plot, 'fact_recall'));
  const index = random.pick(indexesOf(plot, wording.roles));
  insert(plot, index, wording.say(invent.name(), invent[wording.value]()));
  const question = wording.ask(invent.name());
  return { type: 'unanswerable', question, expect: [], stale: [], evidence: [] };
}

function insert({ messages, random, insertions }: Plot, index: number, text: string): void {
  const spot = random.pick(messages[index]?.role === 'tool' ? SPOTS : (['head', 'tail'] as const));
  insertions.push({ index, spot, text });
}

/** Adds each sentence on a line of its own, leaving every original character in its order. */
function withInsertions(
  message: Message,
  insertions: readonly Insertion[] | undefined,
  quoted: string,
): Message {
  if (!insertions) return message;
  const original = message.content ?? '';
  const [head = [], middle = [], tail = []] = SPOTS.map((spot) =>
    insertions.filter((insertion) => insertion.spot === spot).map(({ text }) => text),
  );
  const cut = middle.length > 0 ? middleOf(original, quoted) : original.length;
  const parts = [...head, original.slice(0, cut), ...middle, original.slice(cut), ...tail];
  return { ...message, content: parts.filter((part) => part !== '').join('\n') };
}
