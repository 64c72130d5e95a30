import type { Corpus, CorpusDocument } from '../../core/corpus.ts';
import { generatedPages, type Page, wikiPages } from './pages.ts';

/** A command that cannot run. Its message is the tool's output. */
export class Refusal extends Error {}

export interface Line {
  text: string;
  /** The raw document that the line was read from. It travels through pipes. */
  document?: CorpusDocument;
  /** Where the document's own text begins, after any labels. */
  start?: number;
}

/** A folder if it has `children`, and otherwise a file. */
export interface Entry {
  lines: readonly Line[];
  children?: Map<string, Entry>;
}

export interface Located {
  /** As the command spelled it. */
  path: string;
  entry: Entry;
}

export interface Tree {
  at(path: string): Entry | undefined;
}

const trees = new WeakMap<Corpus, Tree>();

export function treeOf(corpus: Corpus): Tree {
  const tree = trees.get(corpus) ?? buildTree(corpus);
  trees.set(corpus, tree);
  return tree;
}

function buildTree({ documents }: Corpus): Tree {
  const root: Entry = { lines: [], children: new Map() };
  const raw = documents.map((document) => ({
    ...document,
    path: addFile(root, { path: `raw/${document.path}`, text: document.text }, document),
  }));
  for (const page of [...generatedPages(raw), ...wikiPages(raw)]) addFile(root, page);
  return { at: (path) => resolve(root, path) };
}

/** Returns the file's path, which differs from the one asked for if that is taken or unreachable. */
function addFile(root: Entry, { path, text }: Page, document?: CorpusDocument): string {
  const lines = text
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => ({ text: line, document }));
  let folder = root;
  const names = path.split('/').map((part, index, parts) => {
    const isFile = index === parts.length - 1;
    const isTaken = (entry?: Entry): boolean => !!entry && (isFile || !entry.children);
    const wanted = part.replace(/^\.{0,2}$/, '_');
    let name = wanted;
    for (let copy = 2; isTaken(folder.children?.get(name)); copy++) name = `${copy}-${wanted}`;
    const entry =
      folder.children?.get(name) ?? (isFile ? { lines } : { lines: [], children: new Map() });
    folder.children?.set(name, entry);
    folder = entry;
    return name;
  });
  return names.join('/');
}

function resolve(root: Entry, path: string): Entry | undefined {
  const outside = `${path} is outside the library. Use a relative path under raw/, generated/ or wiki/.`;
  if (/^(?:[/\\~]|[a-z]:[/\\])/i.test(path)) throw new Refusal(outside);
  const trail = [root];
  for (const name of path.split('/')) {
    const children = trail.at(-1)?.children;
    if (!children || path === '') return undefined;
    if (name === '..') trail.pop();
    else if (name !== '.' && name !== '') {
      const child = children.get(name);
      if (!child) return undefined;
      trail.push(child);
    }
    if (trail.length === 0) throw new Refusal(outside);
  }
  return trail.at(-1);
}

/** A folder's entries, in order of name. */
export function childrenOf({ path, entry }: Located): (Located & { name: string })[] {
  const prefix = path === '' || path.endsWith('/') ? path : `${path}/`;
  return [...(entry.children ?? [])]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, child]) => ({ name, path: prefix + name, entry: child }));
}

/** An entry and everything under it, depth first. */
export function* walk(top: Located, depth = 0): Generator<Located & { depth: number }> {
  yield { ...top, depth };
  for (const child of childrenOf(top)) yield* walk(child, depth + 1);
}
