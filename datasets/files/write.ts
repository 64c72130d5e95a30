import { existsSync, readFileSync } from 'node:fs';
import { dirname, extname, join, parse } from 'node:path';
import { Document, visit } from 'yaml';
import type { Probe, Session } from '../../core/dataset.ts';
import { InputError } from '../../core/errors.ts';
import { isInside, writeAtomically } from '../../core/io/files.ts';
import { origins } from '../origins.ts';
import { isQuestion } from '../questions.ts';
import { VERSION } from './dataset-file.ts';

interface Contents {
  version: number;
  corpus?: string;
  sessions: object[];
  questions?: object[];
}

function toLines({ sessions, questions = [], ...header }: Contents): string {
  return [...(header.corpus ? [header] : []), ...sessions, ...questions]
    .map((line) => `${JSON.stringify(line)}\n`)
    .join('');
}

const FORMATS = new Map<string, (contents: Contents) => string>([
  ['.yaml', toYaml],
  ['.yml', toYaml],
  ['.json', (contents) => `${JSON.stringify(contents, null, 2)}\n`],
  ['.jsonl', toLines],
]);

/** Writes the sessions' documents to a folder beside the dataset, and gives its name. */
function writeCorpus(path: string, sessions: readonly Session[]): string | undefined {
  const corpora = [...new Set(sessions.flatMap(({ corpus }) => corpus ?? []))];
  if (corpora.length === 0) return undefined;
  const name = `${parse(path).name}-corpus`;
  const files = corpora
    .flatMap(({ documents }) => documents)
    .map(({ path: own, text }) => ({ file: join(dirname(path), name, own), text }));
  const texts = new Map<string, string>();
  for (const { file, text } of files) {
    if (!isInside(dirname(path), file)) {
      throw new InputError({
        place: file,
        cause: "a link leads this document outside the dataset's folder.",
        remedy: 'Remove the link, or give the dataset another name.',
      });
    }
    if ((texts.get(file) ?? (existsSync(file) ? readFileSync(file, 'utf8') : text)) !== text) {
      throw new InputError({
        place: file,
        cause: 'another document has this name.',
        remedy: 'Import each corpus to a dataset of its own name.',
      });
    }
    texts.set(file, text);
  }
  for (const [file, text] of texts) writeAtomically(file, text);
  return name;
}

/** The writer that the path's extension names. */
export function formatOf(path: string): (contents: Contents) => string {
  const format = FORMATS.get(extname(path).toLowerCase());
  if (!format) {
    const remedy = `End it with one of: ${[...FORMATS.keys()].join(', ')}.`;
    throw new InputError({
      place: path,
      cause: 'the name does not say which format to write.',
      remedy,
    });
  }
  return format;
}

/** Writes a dataset file in the format that the path's extension names. */
export function writeDataset(path: string, { sessions }: { sessions: readonly Session[] }): void {
  const format = formatOf(path);
  const questions = sessions.filter(isQuestion).map(({ id, probes }) => ({
    ...probeEntry(probes[0] as Probe),
    id,
    type: undefined,
    after: undefined,
  }));
  const entries = sessions
    .filter((session) => !isQuestion(session))
    .map(({ id, tools, recorded, messages, probes }) => ({
      id,
      recorded,
      ...(tools.length > 0 && { tools }),
      messages,
      probes: probes.map(probeEntry),
    }));
  const corpus = writeCorpus(path, sessions);
  writeAtomically(
    path,
    format({
      version: VERSION,
      corpus,
      sessions: entries,
      ...(questions.length > 0 && { questions }),
    }),
  );
}

function probeEntry(probe: Probe): object {
  const { id, type, question, expect, stale, evidence, after, inferred } = probe;
  // Writing out evidence that was only found would pass a leak off as meant.
  const stated = evidence.length > 0 && !origins.get(probe)?.evidenceFound;
  return {
    id,
    type,
    question,
    ...(expect.length > 0 && { expect: expect.map((all) => (all.length === 1 ? all[0] : all)) }),
    ...(stale.length > 0 && { stale }),
    ...(stated && { evidence }),
    after,
    ...(inferred && { inferred }),
    sources: probe.sources,
    key_points: probe.keyPoints,
    behavior: probe.behavior,
  };
}

/** Text that YAML's plain and block styles do not carry exactly. */
const NEEDS_ESCAPES = /^\s|^<<$|[^\S\n]\n*$|\n\n$|(?![\n\t])[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\uFEFF]/u;

function toYaml(contents: Contents): string {
  const document = new Document(contents, { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_key, node) {
      if (typeof node.value === 'string' && NEEDS_ESCAPES.test(node.value))
        node.type = 'QUOTE_DOUBLE';
    },
    Seq(_key, node) {
      node.flow = node.items.every(
        (item) => typeof (item as { value?: unknown }).value === 'number',
      );
    },
  });
  return document.toString({ lineWidth: 0, blockQuote: 'literal', doubleQuotedAsJSON: true });
}
