import type { Message } from '../../../core/message.ts';
import { type Fields, isFields, type Path, scalarText } from '../../values.ts';
import type { Conversation, Entry, Importer, ImportLog, Labelled } from '../importer.ts';
import { isoTime, listAt, recordsOf, stamped, textAt } from './benchmark.ts';

const PROMPT =
  'These are your past chats with a user. Each message opens with its date. Answer their questions briefly. If the chats do not say, say so.';

interface Chat {
  id?: string;
  date?: string;
  at?: string;
  turns: { fields: Fields; path: Path }[];
}

/**
 * LongMemEval (Wu et al., 2024): a history for each question. Its ids give the labels away
 * (`answer_`, `_abs`), so none names a session or enters a message.
 */
export const longMemEval: Importer = {
  name: 'LongMemEval',
  detect: (value) => [value].flat().some((one) => isFields(one) && 'haystack_sessions' in one),
  read: (value, log) =>
    recordsOf(value, log).map(({ fields, path }) => readInstance(fields, path, log)),
};

function readInstance(instance: Fields, path: Path, log: ImportLog): Conversation {
  const today = scalarText(instance.question_date)?.trim();
  const prompt = today ? `${PROMPT} The last question is asked on ${today}.` : PROMPT;
  const entries: Entry[] = [{ message: { role: 'system', content: prompt }, source: null }];
  const answerChats = [instance.answer_session_ids ?? []].flat().map(scalarText);
  const marked: number[] = [];
  const inAnswerChats: number[] = [];
  for (const { id, date, at, turns } of inDateOrder(chatsOf(instance, path, log), log)) {
    if (turns.length === 0) log.count('Empty sessions skipped');
    for (const turn of turns) {
      const role = textAt(turn.fields, [...turn.path, 'role'], log).toLowerCase();
      if (role !== 'user' && role !== 'assistant') {
        throw log.refuse(
          [...turn.path, 'role'],
          `unknown role "${role}".`,
          'Use user or assistant.',
        );
      }
      const text = scalarText(turn.fields.content ?? '');
      if (text === undefined) {
        throw log.refuse([...turn.path, 'content'], '"content" is not text.', 'Give a string.');
      }
      const content = text.trim() && stamped(text, { date });
      const message: Message = { role, content, ...(at && { at }) };
      const source = entries.length;
      if (/^(true|1)$/i.test(scalarText(turn.fields.has_answer) ?? '')) marked.push(source);
      if (id !== undefined && answerChats.includes(id)) inAnswerChats.push(source);
      entries.push({ message, source });
    }
  }
  const question = readQuestion(instance, path, log);
  if (question.type !== 'unanswerable') {
    question.sources = marked.length > 0 ? marked : inAnswerChats;
    if (marked.length === 0 && inAnswerChats.length > 0)
      log.count('Questions with no marked turn, given their whole answer sessions as evidence');
  }
  return { tools: [], entries, questions: [question] };
}

function chatsOf(instance: Fields, path: Path, log: ImportLog): Chat[] {
  const { haystack_sessions: sessions } = instance;
  if (!Array.isArray(sessions)) {
    const cause = '"haystack_sessions" is not a list.';
    throw log.refuse([...path, 'haystack_sessions'], cause, 'Give a list of lists of turns.');
  }
  const [dates, ids] = ['haystack_dates', 'haystack_session_ids'].map((key) => {
    const list = instance[key];
    if (Array.isArray(list) && list.length === sessions.length) return list.map(scalarText);
    const cause = `"${key}" does not have one entry for each of the ${sessions.length} sessions.`;
    throw log.refuse([...path, key], cause, 'Keep the three haystack lists the same length.');
  });
  return sessions.map((_, index) => {
    const date = dates?.[index]?.trim();
    const match = /^(\d{4})[/-](\d\d?)[/-](\d\d?)(?: \(\w+\))?[ T](\d\d?):(\d\d)$/.exec(date ?? '');
    const at = match ? isoTime(match.slice(1)) : undefined;
    if (!at) log.count('Sessions with no readable date, left without a timestamp');
    const turns = listAt(sessions, [...path, 'haystack_sessions', index], log);
    return { id: ids?.[index], date, at, turns };
  });
}

/** An update must come after what it replaces, or a preset that keeps the recent would be misjudged. */
function inDateOrder(chats: Chat[], log: ImportLog): Chat[] {
  if (chats.some(({ at }) => !at)) return chats;
  const sorted = chats.toSorted((a, b) => Date.parse(a.at ?? '') - Date.parse(b.at ?? ''));
  if (sorted.some((chat, index) => chat !== chats[index]))
    log.count('Histories whose sessions were put in date order');
  return sorted;
}

function readQuestion(instance: Fields, path: Path, log: ImportLog): Labelled {
  const id = textAt(instance, [...path, 'question_id'], log);
  const question = textAt(instance, [...path, 'question'], log);
  if (id.endsWith('_abs')) return { id, type: 'unanswerable', question, sources: [] };
  // A knowledge update is no `fact_update` here, since the file does not label the stale value.
  const isPreference = /preference/i.test(scalarText(instance.question_type) ?? '');
  const answer = textAt(instance, [...path, 'answer'], log);
  return { id, type: isPreference ? 'preference' : 'fact_recall', question, answer, sources: [] };
}
