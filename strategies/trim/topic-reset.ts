import { sentencesOf } from '../../core/matching/passages.ts';
import { contentWords } from '../../core/matching/words.ts';
import { type Message, textOf } from '../../core/message.ts';
import { splitAt, turnsOf } from '../cuts.ts';
import { persisting, type Strategy } from '../strategy.ts';

const HEADING = 'What the user has said before that still stands:';
const STANDING =
  /\b(?:I am|I['’]m|my|our|I (?:use|have|work|need|want)|we (?:use|have|run)|prefer|always|never|must|do not|don['’]t|from now on|only)\b/i;
const FEWEST_WORDS = 5;
const TURNS_COMPARED = 3;
const MOST_FACTS = 60;

/** A message too short to tell, such as "and then?", stays on the topic. */
function changesTopic(message: Message, before: readonly Message[], overlap: number): boolean {
  const words = new Set(contentWords(textOf(message)));
  const talk = turnsOf(before).slice(-TURNS_COMPARED).flat();
  const topic = new Set(
    talk.flatMap((said) => (said.role === 'tool' ? [] : contentWords(textOf(said)))),
  );
  const shared = [...words].filter((word) => topic.has(word));
  return words.size >= FEWEST_WORDS && shared.length < overlap * words.size;
}

function standingFacts(messages: readonly Message[]): string[] {
  const said = messages
    .filter(({ role }) => role === 'user')
    .flatMap(({ content }) => sentencesOf(content ?? ''));
  const facts = said.filter((sentence) => STANDING.test(sentence) && !sentence.endsWith('?'));
  return [...new Set(facts)].slice(-MOST_FACTS);
}

/** Clears the history, keeping the user's standing facts, when a new message shares under `overlap` of its words with it. */
export function topicReset({ overlap = 0.15 } = {}): Strategy {
  return persisting((messages) => {
    const newest = messages.at(-1);
    if (newest?.role !== 'user') return messages;
    const { system, older, recent } = splitAt(messages, messages.length - 1);
    const answered = older.some(({ role }) => role === 'assistant');
    if (!answered || !changesTopic(newest, messages.slice(system.length, -1), overlap))
      return messages;
    const facts = standingFacts(older);
    const standing: Message[] =
      facts.length > 0 ? [{ role: 'user', content: [HEADING, ...facts].join('\n') }] : [];
    return [...system, ...standing, ...recent];
  });
}
