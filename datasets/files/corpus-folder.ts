import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Corpus, corpusOf } from '../../core/corpus.ts';
import { InputError } from '../../core/errors.ts';
import { entriesUnder, isInside } from '../../core/io/files.ts';
import { readText } from '../../core/io/read-text.ts';
import { someOf } from '../values.ts';

const EXTENSIONS = ['.md', '.markdown', '.mdx', '.txt', '.text', '.rst'];
const NAMES_A_NOTE = 3;

/** Why an entry was left out, for one and for several. */
const REASONS = {
  other: ['file that is not Markdown or text', 'files that are not Markdown or text'],
  empty: ['empty file', 'empty files'],
  outside: ['link that leads outside the folder', 'links that lead outside the folder'],
  inside: ['link to another place in the folder', 'links to other places in the folder'],
  broken: ['link that leads nowhere', 'links that lead nowhere'],
} as const;
type Reason = keyof typeof REASONS;

/**
 * Reads a folder of Markdown or text, in order of path. No link is followed: what lies inside the
 * folder is read once, under its own name, and what lies outside is not the corpus.
 */
export function readCorpus(dir: string): { corpus: Corpus; notes: string[] } {
  if (!existsSync(dir) || !statSync(dir).isDirectory()) {
    const cause = existsSync(dir) ? 'this is not a folder.' : 'no such folder.';
    const remedy = 'Name a folder of Markdown or text files as the corpus.';
    throw new InputError({ place: dir, cause, remedy });
  }
  const files: { path: string; text: string }[] = [];
  const skipped: Partial<Record<Reason, string[]>> = {};
  const skip = (reason: Reason, path: string): void => {
    skipped[reason] ??= [];
    skipped[reason].push(path);
  };
  const entries = entriesUnder(dir, isShown).filter(({ entry }) => isShown(entry.name));
  for (const { path, entry } of entries.sort((a, b) => (a.path < b.path ? -1 : 1))) {
    const isText = EXTENSIONS.some((extension) => path.toLowerCase().endsWith(extension));
    if (entry.isSymbolicLink()) skip(whereLinkLeads(dir, path), path);
    else if (!entry.isFile() || !isText) skip('other', path);
    else {
      const text = readText(join(dir, path), { allowEmpty: true }).replace(/\r\n?/g, '\n');
      if (text.trim()) files.push({ path, text });
      else skip('empty', path);
    }
  }
  const notes = (Object.keys(REASONS) as Reason[]).flatMap((reason) =>
    skipped[reason] ? [noteOn(reason, skipped[reason])] : [],
  );
  if (files.length === 0) {
    throw new InputError({
      place: dir,
      cause: ['this folder holds no documents.', ...notes].join(' '),
      remedy: `Put Markdown or text files in it (${EXTENSIONS.join(', ')}), or name another folder.`,
    });
  }
  return { corpus: corpusOf(files), notes: notes.map((note) => `${dir}  ${note}`) };
}

const isShown = (name: string): boolean => !name.startsWith('.') && name !== 'node_modules';

function whereLinkLeads(dir: string, path: string): Reason {
  if (!existsSync(join(dir, path))) return 'broken';
  return isInside(dir, join(dir, path)) ? 'inside' : 'outside';
}

function noteOn(reason: Reason, paths: readonly string[]): string {
  const what = REASONS[reason][paths.length === 1 ? 0 : 1];
  return `Skipped ${paths.length} ${what}: ${someOf(paths, NAMES_A_NOTE)}.`;
}
