import type { Probe } from '../../../core/dataset.ts';
import { mentions } from '../../../core/matching/mentions.ts';
import { textOf } from '../../../core/message.ts';
import { rivalFinder } from '../../probes/rival-values.ts';
import { type Fields, isFields, isIsoTime, type Path, scalarText } from '../../values.ts';
import type { Entry, ImportLog, Labelled } from '../importer.ts';

/** A value with the way to it, so that an error can name its line. */
export interface Located {
  fields: Fields;
  path: Path;
}

/** Answers that any summary might hold by chance, however rare they are in the conversation. */
const COMMONPLACE =
  /^(.{1,3}|one|two|three|four|five|six|seven|eight|nine|ten|once|twice|yes|true|false|none|both)\.?$/i;

/** Makes probes of the questions. One that cannot be scored is left out, and named in the log. */
export function probesOf(
  questions: readonly Labelled[],
  { session, entries, log }: { session: string; entries: readonly Entry[]; log: ImportLog },
): Probe[] {
  const texts = entries.map(({ message }) => textOf(message));
  return questions.flatMap(({ answer, sources, ...given }): Probe[] => {
    const probe = { ...given, stale: [], after: entries.length - 1 };
    if (answer === undefined) return [{ ...probe, expect: [], evidence: [], inferred: false }];
    const evidence = entries.flatMap(({ source }, index) =>
      source !== null && sources.includes(source) ? [index] : [],
    );
    const name = `${session}/${given.id}`;
    if (evidence.length === 0) {
      log.list('Questions with no usable evidence left out', name);
      return [];
    }
    // Repeating such a question would pass for recalling its answer.
    if (mentions(given.question, answer)) {
      log.list('Questions that hold their own answer left out', name);
      return [];
    }
    const inferred = !provesEvidence({ question: given.question, answer }, evidence, texts);
    if (inferred) log.count('Inferred answers, for which kept needs every evidence message');
    return [{ ...probe, expect: [[answer]], evidence, inferred }];
  });
}

/**
 * Whether finding the answer shows that the evidence got through: one message is needed, it alone
 * quotes the answer, and no other gives a look-alike that only the context tells from it.
 */
function provesEvidence(
  { question, answer }: { question: string; answer: string },
  evidence: number[],
  texts: readonly string[],
): boolean {
  const [only = 0] = evidence;
  const text = texts[only] ?? '';
  if (evidence.length > 1 || COMMONPLACE.test(answer) || !mentions(text, answer)) return false;
  if (texts.some((other, index) => index !== only && mentions(other, answer))) return false;
  const rivalsIn = rivalFinder({ text, value: answer, question });
  return texts.flatMap(rivalsIn).every((rival) => mentions(rival, answer));
}

/** Every message carries its date, so that no preset keeps a "yesterday" and loses what it means. */
export function stamped(
  text: string,
  { date, speaker }: { date?: string; speaker?: string },
): string {
  // On a line of its own, so that it is not read as a part of the first sentence.
  const header = [date && `[${date}]`, speaker && `${speaker}:`].filter(Boolean).join(' ');
  return header ? `${header}\n${text}` : text;
}

/** From year, month, day, hour and minute. The benchmarks name no zone, so it is UTC. */
export function isoTime(parts: readonly (string | number | undefined)[]): string | undefined {
  const [year, month, day, hour, minute] = parts.map((part) => String(part).padStart(2, '0'));
  const time = `${year}-${month}-${day}T${hour}:${minute}:00Z`;
  return isIsoTime(time) ? time : undefined;
}

/** A file's records: a list of them, or one alone. */
export function recordsOf(value: unknown, log: ImportLog): Located[] {
  return isFields(value) ? [{ fields: value, path: [] }] : objectsIn(value, [], log);
}

/** The list of objects that `parent` holds under the last step of `path`. */
export function listAt(parent: object, path: Path, log: ImportLog): Located[] {
  return objectsIn(Reflect.get(parent, path.at(-1) ?? ''), path, log);
}

function objectsIn(list: unknown, path: Path, log: ImportLog): Located[] {
  const remedy = "Compare it with the benchmark's own file.";
  if (!Array.isArray(list)) throw log.refuse(path, `"${path.join('.')}" is not a list.`, remedy);
  return list.map((fields, index) => {
    const own = [...path, index];
    if (isFields(fields)) return { fields, path: own };
    throw log.refuse(own, `"${own.join('.')}" is not an object.`, remedy);
  });
}

/** The text or number that `parent` holds under the last step of `path`. */
export function textAt(parent: Fields, path: Path, log: ImportLog): string {
  const text = scalarText(Reflect.get(parent, path.at(-1) ?? ''))?.trim();
  if (text) return text;
  const cause = `"${path.join('.')}" is missing, or holds no text.`;
  throw log.refuse(path, cause, 'Fill it in, or remove its entry.');
}
