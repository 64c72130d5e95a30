import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import type { Probe, Session } from '../../core/dataset.ts';
import { InputError } from '../../core/errors.ts';
import { isInside, writeAtomically } from '../../core/io/files.ts';
import { origins } from '../origins.ts';
import { isQuestion } from '../questions.ts';
import { VERSION } from './dataset-file.ts';
import { formatOf } from './formats.ts';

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
