import { type Corpus, corpusOf } from '../../core/corpus.ts';
import { counted } from '../../core/counted.ts';
import { InputError } from '../../core/errors.ts';
import { fileName } from '../../core/io/files.ts';
import { mentions } from '../../core/matching/mentions.ts';
import type { Located } from '../importers/benchmarks/benchmark.ts';
import type { Question } from '../questions.ts';
import { isFields, type Path, scalarText } from '../values.ts';
import type { SourceFile } from './document.ts';

/** Its source is the document that holds it, and its one answer is spelt as each labeller gave it. */
export type SquadQuestion = Question & { sources: string[] };

/** Reads SQuAD 1 or 2. Each `context` is a document. `answer_start` is often wrong, and is not used. */
export function readSquad(file: SourceFile): {
  corpus: Corpus;
  questions: SquadQuestion[];
  notes: string[];
} {
  const files: { path: string; title: string; text: string }[] = [];
  const questions: SquadQuestion[] = [];
  const [documentName, questionName] = [distinctNames(), distinctNames()];
  const count = { impossible: 0, unanswered: 0, unquoted: 0, renamed: 0 };
  const root = { fields: isFields(file.value) ? file.value : {}, path: [] };
  for (const [number, article] of listAt(file, root, 'data').entries()) {
    const title = scalarText(article.fields.title)?.replaceAll('_', ' ').trim();
    const folder = fileName(title?.toLowerCase().replaceAll(' ', '-') || `article-${number + 1}`);
    for (const [at, paragraph] of listAt(file, article, 'paragraphs').entries()) {
      const text = textAt(file, paragraph, 'context');
      const given = scalarText(paragraph.fields.document_id);
      const source = documentName(given ? `doc-${fileName(given)}` : `${folder}/p${at + 1}`);
      const firstLine = /^(.{1,300})\r?\n/.exec(text)?.[1];
      files.push({ path: `${source}.txt`, title: title || firstLine || source, text });
      for (const entry of listAt(file, paragraph, 'qas', [])) {
        const question = textAt(file, entry, 'question');
        if (scalarText(entry.fields.is_impossible)?.toLowerCase() === 'true') {
          count.impossible++;
          continue;
        }
        const answers = listAt(file, entry, 'answers', []).map((one) => textAt(file, one, 'text'));
        if (answers.length === 0) count.unanswered++;
        else if (!answers.some((answer) => mentions(text, answer))) count.unquoted++;
        const wanted = scalarText(entry.fields.id)?.trim() || `q${questions.length + 1}`;
        const id = questionName(wanted);
        if (id !== wanted) count.renamed++;
        const expect = answers.length > 0 ? [[...new Set(answers)]] : [];
        questions.push({ id, question, sources: [source], expect });
      }
    }
  }
  const notes = [
    [count.impossible, 'marked is_impossible: left out, since another document may hold an answer'],
    [count.unanswered, 'with no answer: scored on retrieval alone'],
    [count.unquoted, 'whose answer is not in its document as whole words: kept'],
    [count.renamed, 'whose id was taken: renamed with a number'],
  ] as const;
  return {
    corpus: corpusOf(files),
    questions,
    notes: notes.filter(([n]) => n > 0).map(([n, what]) => `${counted(n, 'question')} ${what}.`),
  };
}

function distinctNames(): (name: string) => string {
  const taken = new Set<string>();
  return (name) => {
    let free = name;
    for (let number = 2; taken.has(free); number++) free = `${name}-${number}`;
    taken.add(free);
    return free;
  };
}

function listAt(file: SourceFile, { fields, path }: Located, key: string, absent?: []): Located[] {
  const list = fields[key] ?? absent;
  if (Array.isArray(list) && list.every(isFields))
    return list.map((item, at) => ({ fields: item, path: [...path, key, at] }));
  throw malformed(file, [...path, key], `"${key}" is not a list of objects.`);
}

function textAt(file: SourceFile, { fields, path }: Located, key: string): string {
  const text = scalarText(fields[key])?.trim();
  if (text) return text;
  throw malformed(file, [...path, key], `"${key}" is missing, or holds no text.`);
}

function malformed(file: SourceFile, path: Path, cause: string): InputError {
  const remedy =
    'A SQuAD file is { data: [{ paragraphs: [{ context, qas: [{ question, answers: [{ text }] }] }] }] }.';
  return new InputError({ place: file.placeOf(path), cause, remedy });
}
