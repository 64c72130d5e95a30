import { realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { type Corpus, isNamed } from '../core/corpus.ts';
import type { Probe, Session } from '../core/dataset.ts';
import { InputError, suggest } from '../core/errors.ts';
import { isInside } from '../core/io/files.ts';
import { readCorpus } from './files/corpus-folder.ts';
import { origins } from './origins.ts';
import { parseAt, questionSchema } from './schema.ts';
import type { Path } from './values.ts';

export const TUTOR_PROMPT = `You are a tutor, and answer students' questions.
For a question on the course, look it up with your tools, answer from what you find, and name the id of each source that you used.
For a general question that the material does not cover, answer from your own knowledge, and cite nothing.
Send billing and platform problems to the support team.
Thank a student for feedback, and promise no change.`;

const PLAIN_PROMPT = 'Answer the question briefly. If you do not know, say so.';

export type Question = Pick<
  Probe,
  'id' | 'question' | 'expect' | 'sources' | 'keyPoints' | 'behavior'
>;

/** A single-turn question runs as a session that has only a system prompt, and one probe. */
export function questionSession(question: Question, corpus?: Corpus): Session {
  const probe: Probe = {
    ...question,
    type: 'question',
    stale: [],
    evidence: [],
    after: 0,
    inferred: false,
  };
  const content = corpus || question.behavior ? TUTOR_PROMPT : PLAIN_PROMPT;
  return {
    id: question.id,
    tools: [],
    messages: [{ role: 'system', content }],
    probes: [probe],
    corpus,
  };
}

export const isQuestion = ({ probes }: Session): boolean => probes[0]?.type === 'question';

export function readQuestion(
  value: unknown,
  { name, placeOf, corpus }: { name: string; placeOf(path: Path): string; corpus?: Corpus },
): Session {
  const { key_points: keyPoints, ...given } = parseAt(questionSchema, value, { name, placeOf });
  const unknown = given.sources?.find(
    (source) => !corpus?.documents.some((document) => isNamed(document, source)),
  );
  if (unknown !== undefined) {
    const ids = corpus?.documents.map(({ id }) =>
      unknown.includes('/') ? id : (id.split('/').at(-1) ?? id),
    );
    throw new InputError({
      place: placeOf(['sources']),
      cause: `${name}: no document of the corpus is named "${unknown}".`,
      remedy: ids
        ? suggest(unknown, ids).slice(0, 300)
        : 'Name the folder of documents under `corpus`.',
    });
  }
  const session = questionSession({ ...given, ...(keyPoints && { keyPoints }) }, corpus);
  for (const item of [session, ...session.probes]) origins.set(item, { place: () => placeOf([]) });
  return session;
}

/** A dataset's corpus. It must be inside the dataset's folder, so that no dataset can send a model other files. */
export function corpusBeside(
  datasetPath: string,
  folder: string,
  place: string,
): ReturnType<typeof readCorpus> {
  const home = realpathSync(dirname(datasetPath));
  const dir = resolve(home, folder.replaceAll('\\', '/'));
  if (isInside(home, dir)) return readCorpus(dir);
  const remedy =
    'Move the dataset file to a folder that holds the corpus, or copy the corpus beside it.';
  throw new InputError({
    place,
    cause: `the corpus "${folder}" is outside the dataset's folder.`,
    remedy,
  });
}
