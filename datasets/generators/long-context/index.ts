import type { Probe, Session } from '../../../core/dataset.ts';
import type { Message } from '../../../core/message.ts';
import { seededRandom } from '../../../core/random.ts';
import { createInventor } from '../../probes/invent.ts';
import { createExpander } from '../sessions/grammar.ts';
import { CHAT_SYSTEM, type Exchange, messagesOf, writeChat } from './chat.ts';
import { AMBIGUOUS, DISTINCTIVE, type Fact, type Family } from './facts.ts';

const SIZES = [50_000, 100_000, 200_000, 400_000, 800_000];
/** In per cent of the session. */
const DEPTHS = [5, 25, 50, 75, 95];
const LEADS = ['Before I forget:', 'One for your notes:', 'Unrelated, but keep this:', 'Also:'];

/**
 * Every session has the same facts with new values, so that sizes can be compared. They move on by
 * one depth in each session, so that each wording is asked once at each depth.
 */
function buildSession(tokens: number, rotation: number): Session {
  const id = `chat-${tokens / 1000}k`;
  const random = seededRandom(id);
  const chat = writeChat(tokens, random);
  const invent = createInventor(JSON.stringify(chat), random);
  const expand = createExpander({ lead: LEADS }, random);
  const used = new Set<number>();

  /** Adds a statement to the first free user message from `depth` on, as a remark in passing. */
  function plant(fact: Fact, depth: number, subject = ''): { value: string; index: number } {
    let turn = Math.floor((chat.length * depth) / 100);
    while (used.has(turn)) turn = (turn + 1) % chat.length;
    used.add(turn);
    const value = invent[fact.value]();
    (chat[turn] as Exchange).user += expand(`\n\n~lead~ ${fact.statement}`, { value, subject });
    return { value, index: 1 + 2 * turn };
  }

  function probeOf(kind: string, fact: Fact | Family, depth: number): Probe {
    const [subject, ...siblings] = 'subjects' in fact ? fact.subjects : [];
    const { value, index } = plant(fact, depth, subject);
    return {
      id: `${kind}-${depth}`,
      type: subject ? 'entity' : 'fact_recall',
      question: fact.question,
      expect: [[value]],
      stale: siblings.map((sibling) => plant(fact, random.next() * 100, sibling).value),
      evidence: [index],
      after: 2 * chat.length,
      inferred: false,
    };
  }

  const probes = Object.entries({ distinctive: DISTINCTIVE, ambiguous: AMBIGUOUS }).flatMap(
    ([kind, facts]) =>
      DEPTHS.map((depth, at) =>
        probeOf(kind, facts[(at + rotation) % facts.length] as Fact, depth),
      ),
  );
  const system: Message = { role: 'system', content: CHAT_SYSTEM };
  return { id, tools: [], messages: [system, ...chat.flatMap(messagesOf)], probes };
}

/** The bundled `long-context` dataset: one session of each size. */
export function buildLongContext(): Session[] {
  return SIZES.map(buildSession);
}
