import type { ProbeType } from '../../../core/dataset.ts';
import type { Message } from '../../../core/message.ts';
import { type Fields, isFields, type Path, scalarText } from '../../values.ts';
import type { Conversation, Entry, Importer, ImportLog, Labelled } from '../importer.ts';
import { isoTime, listAt, recordsOf, stamped, textAt } from './benchmark.ts';

const PROMPT =
  'This is a long chat between two people. Each message opens with its date and its speaker. Answer questions on it briefly. If it does not say, say so.';

/** The file gives bare numbers. These names follow what the questions ask. */
const CATEGORIES = ['multi-hop', 'temporal', 'inference', 'single-hop', 'adversarial'];
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');

/** LoCoMo (Maharana et al., 2024). Its observations and summaries restate the answers, and are not read. */
export const locomo: Importer = {
  name: 'LoCoMo',
  detect: (value) =>
    [value].flat().some((one) => isFields(one) && 'qa' in one && isFields(one.conversation)),
  read: (value, log) =>
    recordsOf(value, log).map(({ fields, path }) => readSample(fields, path, log)),
};

function readSample(sample: Fields, path: Path, log: ImportLog): Conversation {
  const chat = isFields(sample.conversation) ? sample.conversation : {};
  const within = [...path, 'conversation'];
  const [first, second] = ['speaker_a', 'speaker_b'].map((key) =>
    textAt(chat, [...within, key], log).toLowerCase(),
  );
  const entries: Entry[] = [{ message: { role: 'system', content: PROMPT }, source: null }];
  const turns = new Map<string, number>();
  for (const key of sessionKeys(chat, log)) {
    const date = scalarText(chat[`${key}_date_time`])?.trim();
    const at = timeOf(date ?? '');
    if (!at) log.count('Sessions with no readable date, left without a timestamp');
    for (const turn of listAt(chat, [...within, key], log)) {
      const speaker = textAt(turn.fields, [...turn.path, 'speaker'], log);
      if (speaker.toLowerCase() !== first && speaker.toLowerCase() !== second) {
        const cause = `"${speaker}" is neither speaker_a nor speaker_b.`;
        throw log.refuse([...turn.path, 'speaker'], cause, 'Correct the name.');
      }
      const said = saidIn(turn.fields, log);
      const message: Message = {
        role: speaker.toLowerCase() === first ? 'user' : 'assistant',
        content: said.trim() && stamped(said, { date, speaker }),
        ...(at && { at }),
      };
      const id = turnId(scalarText(turn.fields.dia_id) ?? '');
      if (id && turns.has(id)) {
        throw log.refuse([...turn.path, 'dia_id'], `two turns have the id ${id}.`, 'Rename one.');
      }
      turns.set(id, entries.length);
      entries.push({ message, source: entries.length });
    }
  }
  const questions = listAt(sample, [...path, 'qa'], log).map((qa, index) =>
    readQuestion(qa, { number: index + 1, turns, log }),
  );
  return { id: scalarText(sample.sample_id), tools: [], entries, questions };
}

function sessionKeys(chat: Fields, log: ImportLog): string[] {
  const keys = Object.keys(chat);
  for (const key of keys) {
    const session = /^(session_\d+)_date_time$/.exec(key)?.[1];
    if (session && !(session in chat)) log.count('Dates with no session skipped');
  }
  return keys
    .filter((key) => /^session_\d+$/.test(key))
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
}

/** Reads "1:47 pm on 18 May, 2023". */
function timeOf(date: string): string | undefined {
  const match = /^(\d\d?):(\d\d) ?([ap])m on (\d\d?) ([a-z]{3})[a-z]*,? (\d{4})$/.exec(
    date.toLowerCase(),
  );
  if (!match) return undefined;
  const [, hour, minute, half, day, month = '', year] = match;
  const hours = (Number(hour) % 12) + (half === 'p' ? 12 : 0);
  return isoTime([year, MONTHS.indexOf(month) + 1, day, hours, minute]);
}

function saidIn(turn: Fields, log: ImportLog): string {
  const text = scalarText(turn.text) ?? '';
  const caption = scalarText(turn.blip_caption)?.trim();
  if (caption) log.count('Images replaced by their captions');
  else if (turn.img_url) log.count('Images with no caption skipped');
  return caption ? `${text}\n[Image: ${caption}]` : text;
}

/** One spelling for "D11:26", "D:11:26" and "D11:026". */
function turnId(text: string): string {
  const match = /^\s*D:?0*(\d+):0*(\d+)\s*$/i.exec(text);
  return match ? `D${match[1]}:${match[2]}` : text.trim();
}

function readQuestion(
  { fields, path }: { fields: Fields; path: Path },
  { number, turns, log }: { number: number; turns: Map<string, number>; log: ImportLog },
): Labelled {
  const category = CATEGORIES[Number(scalarText(fields.category)) - 1];
  const id = category ? `q${number}-${category}` : `q${number}`;
  const question = textAt(fields, [...path, 'question'], log);
  // `adversarial_answer` is the wrong one, and the evidence beside it is the bait.
  if (category === 'adversarial' && !scalarText(fields.answer)?.trim()) {
    return { id, type: 'unanswerable', question, sources: [] };
  }
  const sources = [fields.evidence ?? []]
    .flat()
    .flatMap((ids) => scalarText(ids)?.match(/[^\s;,]+/g) ?? [])
    .flatMap((given) => {
      const source = turns.get(turnId(given));
      if (source === undefined) log.count('Evidence ids that match no turn skipped');
      return source ?? [];
    });
  const type: ProbeType = category === 'adversarial' ? 'entity' : 'fact_recall';
  return { id, type, question, answer: textAt(fields, [...path, 'answer'], log), sources };
}
