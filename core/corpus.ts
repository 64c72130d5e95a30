import { fingerprint } from './io/files.ts';

export interface CorpusDocument {
  /** From the corpus's folder, with forward slashes: `agents/agents-04.md`. */
  path: string;
  /** The path without its extension. */
  id: string;
  /** Its top folder, which a search can filter by. Empty for a document at the top. */
  collection: string;
  title: string;
  text: string;
}

/** The documents that a tutor's tools can reach. All are in memory, so no tool touches the disk. */
export interface Corpus {
  documents: readonly CorpusDocument[];
  /** A corpus is saved, and compared, as this alone. */
  toJSON(): string;
}

export function corpusOf(files: readonly { path: string; text: string; title?: string }[]): Corpus {
  const documents = files.map(({ path, text, title }) => {
    const id = path.replace(/\.\w+$/, '');
    const heading = /^#{1,6}[ \t]+(.+)$/m.exec(text)?.[1]?.trim();
    return {
      path,
      id,
      collection: /^([^/]*)\//.exec(path)?.[1] ?? '',
      title: title ?? heading ?? id,
      text,
    };
  });
  const digest = fingerprint(documents);
  return { documents, toJSON: () => digest };
}

/** Whether a question's `sources` entry means this document: by its path or its name, with or without the extension. */
export function isNamed(
  { path, id }: Pick<CorpusDocument, 'path' | 'id'>,
  source: string,
): boolean {
  return [path, id].some((name) => name === source || name.endsWith(`/${source}`));
}
