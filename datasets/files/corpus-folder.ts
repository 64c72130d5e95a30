import { type Dirent, readdirSync, realpathSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import { type Corpus, corpusOf } from '../../core/corpus.ts';
import { InputError, messageOf } from '../../core/errors.ts';
import { readText } from '../../core/io/read-text.ts';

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
  const files: { path: string; text: string }[] = [];
  const skipped: Partial<Record<Reason, string[]>> = {};
  const skip = (reason: Reason, path: string): void => {
    skipped[reason] ??= [];
    skipped[reason].push(path);
  };
  for (const { path, entry } of entriesUnder(dir, '').sort((a, b) => (a.path < b.path ? -1 : 1))) {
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

function entriesUnder(dir: string, prefix: string): { path: string; entry: Dirent }[] {
  return listFolder(dir)
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .flatMap((entry) =>
      entry.isDirectory()
        ? entriesUnder(join(dir, entry.name), `${prefix}${entry.name}/`)
        : [{ path: prefix + entry.name, entry }],
    );
}

function listFolder(place: string): Dirent[] {
  try {
    return readdirSync(place, { withFileTypes: true });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const remedy = 'Name a folder of Markdown or text files as the corpus.';
    if (code === 'ENOENT') throw new InputError({ place, cause: 'no such folder.', remedy });
    if (code === 'ENOTDIR') throw new InputError({ place, cause: 'this is not a folder.', remedy });
    const cause = `the folder cannot be read (${messageOf(error)}).`;
    throw new InputError({ place, cause, remedy: 'Check its permissions.' });
  }
}

function whereLinkLeads(dir: string, path: string): Reason {
  try {
    const target = relative(realpathSync(dir), realpathSync(join(dir, path)));
    return isAbsolute(target) || target.split(sep)[0] === '..' ? 'outside' : 'inside';
  } catch {
    return 'broken';
  }
}

function noteOn(reason: Reason, paths: readonly string[]): string {
  const what = REASONS[reason][paths.length === 1 ? 0 : 1];
  const more = paths.length > NAMES_A_NOTE ? ` and ${paths.length - NAMES_A_NOTE} more` : '';
  return `Skipped ${paths.length} ${what}: ${paths.slice(0, NAMES_A_NOTE).join(', ')}${more}.`;
}
