import { existsSync } from 'node:fs';
import { join, parse } from 'node:path';
import { counted } from '../../core/counted.ts';
import type { Session } from '../../core/dataset.ts';
import { InputError } from '../../core/errors.ts';
import { type CsvTable, readCsv } from '../../core/io/read-csv.ts';
import { readText } from '../../core/io/read-text.ts';
import { NoTranscript } from '../importers/index.ts';
import type { Contents } from '../notes.ts';
import { corpusBeside, readQuestion } from '../questions.ts';

/** Each field's usual column names. Of two that a file has, neither is guessed to be the one. */
const COLUMNS = {
  question: /^(questions?|question_text|q|query|prompt|input|user_input)$/,
  expect:
    /^(answers?|answer_text|a|expect|expected|(expected|reference|correct|gold|ideal)_(answer|output|response)|reference|ground_truth|ideal|target)$/,
  id: /^(id|qid|question_id)$/,
  sources: /^sources?$/,
  key_points: /^key_?points?$/,
  behavior: /^(expected_)?behaviou?r$/,
};
type Field = keyof typeof COLUMNS;

const FIELDS = Object.keys(COLUMNS) as Field[];
/** Answers only where no column has a surer name, since these often hold what a model once said. */
const OUTPUT = /^(output|response|completion)$/;

function isHeader(columns: string[]): boolean {
  const has = (pattern: RegExp): boolean => columns.some((name) => pattern.test(name));
  const { question, expect, key_points, sources } = COLUMNS;
  return has(question) && [expect, OUTPUT, key_points, sources].some(has);
}

/** Reads Q&A pairs as single-turn questions. Gives nothing for a file that is no such table. */
export function readQaCsv(path: string): Contents | undefined {
  const table = tableIn(path);
  if (!table) return undefined;
  const columns = columnsOf(table, path);
  const { dir, name } = parse(path);
  const folder = `${name}-corpus`;
  const { corpus, notes } = existsSync(join(dir, folder))
    ? corpusBeside(path, folder, path)
    : { corpus: undefined, notes: [] };
  const sessions = new Map<string, Session>();
  const count = { unanswered: 0, unsourced: 0 };
  const givenIds = new Set(table.rows.map(({ cells }) => cells[columns.get('id') ?? '']?.trim()));
  for (const { number, cells } of table.rows) {
    const cell = (field: Field): string | undefined => {
      const column = columns.get(field);
      return (column && cells[column]?.replace(/\r\n?/g, '\n').trim()) || undefined;
    };
    const place = `${path}, row ${number}:`;
    let id = cell('id') ?? `q${sessions.size + 1}`;
    while (!cell('id') && givenIds.has(id)) id += '_';
    if (sessions.has(id))
      throw new InputError({
        place,
        cause: `two rows have the id "${id}".`,
        remedy: 'Rename one.',
      });
    if (!cell('expect')) count.unanswered++;
    if (cell('sources') && !corpus) count.unsourced++;
    const entry = {
      id,
      question: cell('question'),
      expect: cell('expect'),
      sources: corpus && listIn(cell('sources'), /[;|,\n]/),
      key_points: listIn(cell('key_points'), /[;|\n]/),
      behavior: cell('behavior'),
    };
    const name = `question "${id}"`;
    sessions.set(id, readQuestion(entry, { name, placeOf: () => place, corpus }));
  }
  if (sessions.size === 0) {
    const remedy = 'Add a row for each question.';
    throw new InputError({ place: path, cause: 'the table has only a header.', remedy });
  }
  const used = [...columns.values()];
  const unused = table.columns.filter((column) => column && !used.includes(column));
  const said = [
    `Read ${counted(sessions.size, 'question')} as Q&A pairs in CSV.`,
    unused.length > 0 && `Columns left out: ${unused.join(', ')}.`,
    count.unanswered > 0 && { what: 'Questions with no answer', count: count.unanswered },
    count.unsourced > 0 &&
      `Questions whose sources were left out: ${count.unsourced}. To use them, put the documents in a folder "${folder}" beside the file.`,
    'Code matches each answer literally, so answers in free text need --judge.',
  ];
  return {
    sessions: [...sessions.values()],
    notes: [...said.filter((note) => note !== false), ...notes],
  };
}

function tableIn(path: string): CsvTable | undefined {
  const isNamedCsv = /\.[ct]sv$/i.test(path);
  const table = readCsv(readText(path), path, isHeader);
  if (table || !isNamedCsv) return table;
  throw new NoTranscript({
    place: path,
    cause: 'no row near the top names a question column and an answer column.',
    remedy: 'Add a header such as: question,answer',
  });
}

function columnsOf(table: CsvTable, path: string): Map<Field, string> {
  const matching = (pattern: RegExp): string[] =>
    table.columns.filter((name) => pattern.test(name));
  const columns = new Map<Field, string>();
  for (const field of FIELDS) {
    const sure = matching(COLUMNS[field]);
    const [first, second] = field === 'expect' && sure.length === 0 ? matching(OUTPUT) : sure;
    if (second) {
      const cause = `columns "${first}" and "${second}" could both be the ${field === 'expect' ? 'answer' : field}.`;
      throw new InputError({ place: path, cause, remedy: 'Rename or remove one.' });
    }
    if (first) columns.set(field, first);
  }
  return columns;
}

/** A cell's items: a JSON list, as scripts export one, or text between separators. */
function listIn(cell: string | undefined, separator: RegExp): unknown[] | undefined {
  if (cell?.startsWith('[')) {
    try {
      const items: unknown[] = JSON.parse(cell);
      return items.length > 0 ? items : undefined;
    } catch {
      // It is text that opens with a bracket.
    }
  }
  return cell
    ?.split(separator)
    .map((item) => item.trim())
    .filter(Boolean);
}
