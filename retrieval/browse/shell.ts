import { globOf } from './patterns.ts';
import { childrenOf, type Located, Refusal, type Tree, walk } from './tree.ts';

export interface Word {
  text: string;
  /** The same, with a backslash before each quoted character that a glob would act on. */
  glob: string;
}

const TOKEN = /'[^']*'|"(?:\\.|[^"\\])*"|\\.|\|\||\$[\w({'@]|./gsu;

const NO_SUBSTITUTION =
  'variables and substitution are not supported. Put a literal $ or ` in single quotes.';

/** Splits a command line into the words of each command in its pipe. */
export function parsePipeline(line: string): Word[][] {
  let words: Word[] = [];
  const commands = [words];
  let word: Word | undefined;
  for (const token of line.trim().match(TOKEN) ?? []) {
    if (token === '\\\n' || (token === '\n' && words.length === 0)) continue;
    if (token === ' ' || token === '\t' || token === '|') {
      word = undefined;
      if (token === '|') {
        words = [];
        commands.push(words);
      }
      continue;
    }
    if (!word) {
      word = { text: '', glob: '' };
      words.push(word);
    }
    const text = unquote(token);
    word.text += text;
    word.glob += text === token ? text : text.replace(/[\\*?[\]{}]/g, '\\$&');
  }
  return commands;
}

function unquote(token: string): string {
  if (['||', ';', '&', '\n', '\r'].includes(token)) {
    throw new Refusal(
      'send one command a call: ; && || & and new lines are not supported, but | is.',
    );
  }
  if (token === '<' || token === '>') {
    throw new Refusal(
      'redirection is not supported, 2>/dev/null included. Send the command without it.',
    );
  }
  if (token === '(' || token === ')') throw new Refusal('put parentheses in quotes.');
  if (token === "'" || token === '"') throw new Refusal(`a ${token} quote is not closed.`);
  if (/^(?:`|\$.)/.test(token)) throw new Refusal(NO_SUBSTITUTION);
  if (token.startsWith("'")) return token.slice(1, -1);
  if (!token.startsWith('"')) return token.replace(/^\\(?=.)/su, '');
  const inner = token.slice(1, -1);
  if (/`|\$[\w({]/.test(inner.replace(/\\./gs, ' '))) throw new Refusal(NO_SUBSTITUTION);
  return inner.replace(/\\([$`"\\])/g, '$1');
}

function isGlob(glob: string): boolean {
  return /[*?[{]/.test(glob.replace(/\\./gs, ''));
}

/** The paths that a word's glob matches or, as in a shell, the word itself if there are none. */
export function expand({ text, glob }: Word, tree: Tree): string[] {
  if (!isGlob(glob) || /^[/\\~]/.test(text)) return [text];
  let prefixes = [''];
  for (const segment of glob.replace(/(?<=^|\/)\*\*$/, '**/*').split('/')) {
    const folders = prefixes.flatMap((path): Located[] => {
      const entry = tree.at(`./${path}`);
      return entry?.children ? [{ path, entry }] : [];
    });
    prefixes = [...new Set(folders.flatMap((folder) => step(folder, segment)))];
  }
  const paths = prefixes.map((prefix) => prefix.slice(0, -1)).filter((path) => tree.at(path));
  return paths.length > 0 ? paths.sort() : [text];
}

/** Where one segment of a glob leads from a folder. Each path ends in a slash, unless it is empty. */
function step(folder: Located, segment: string): string[] {
  if (!isGlob(segment)) return [`${folder.path}${segment.replace(/\\(.)/gs, '$1')}/`];
  if (segment === '**') {
    return [...walk(folder)].map(({ path, depth }) => (depth === 0 ? path : `${path}/`));
  }
  const pattern = globOf(segment);
  return childrenOf(folder)
    .filter(({ name }) => pattern.test(name))
    .map(({ path }) => `${path}/`);
}
