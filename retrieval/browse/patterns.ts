import { Refusal } from './tree.ts';

const WORD = '[\\p{L}\\p{N}_]';
const WORD_START = `(?<!${WORD})(?=${WORD})`;
const WORD_END = `(?<=${WORD})(?!${WORD})`;

const ESCAPES: Record<string, string> = {
  '\\<': WORD_START,
  '\\>': WORD_END,
  '\\b': `(?:${WORD_START}|${WORD_END})`,
  '\\B': `(?!${WORD_START}|${WORD_END})`,
  '\\w': WORD,
  '\\W': '[^\\p{L}\\p{N}_]',
};

const CLASSES: Record<string, string> = {
  '[:alpha:]': '\\p{L}',
  '[:alnum:]': '\\p{L}\\p{N}',
  '[:digit:]': '0-9',
  '[:xdigit:]': '0-9a-fA-F',
  '[:upper:]': '\\p{Lu}',
  '[:lower:]': '\\p{Ll}',
  '[:space:]': '\\s',
  '[:blank:]': ' \\t',
  '[:punct:]': '\\p{P}\\p{S}',
};

export type Syntax = 'basic' | 'extended' | 'fixed';

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** In a POSIX bracket expression a backslash is itself, and so is a leading `]`. */
function bracket(token: string): string {
  const members = token.slice(1, -1).replace(/\[:\w+:\]|[\\[\]]/g, (part) => {
    const source = part.length === 1 ? `\\${part}` : CLASSES[part];
    if (!source) throw new Refusal(`${part} is not supported. List the characters instead.`);
    return source;
  });
  return `[${members}]`;
}

/** A POSIX pattern, with GNU's additions and `\d`, as the source of a JavaScript one. */
function translate(pattern: string, syntax: Syntax): string {
  if (syntax === 'fixed') return literal(pattern);
  const basic = syntax === 'basic';
  // The two syntaxes differ in which spelling of these characters is the operator.
  const tokens = (
    pattern.match(/\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\?\{\d*,?\d*\\?\}|\\?./gsu) ?? []
  ).map((token) =>
    basic && !token.startsWith('[')
      ? token.replace(/(\\?)([(){}|+?])/g, (_, slash, mark) => (slash ? mark : `\\${mark}`))
      : token,
  );
  const parts = tokens.map((token, index) => {
    const first = ['(', '|'].includes(tokens[index - 1] ?? '(');
    const last = [')', '|'].includes(tokens[index + 1] ?? ')');
    if (token.startsWith('[') && token.length > 1) return bracket(token);
    if (/^\{[\d,]+\}$/.test(token)) return token.replace('{,', '{0,');
    if (/^\\?[{}\]]/.test(token)) return literal(token.replaceAll('\\', ''));
    if (/^\\[1-9sSd]$/.test(token)) return token;
    if (/^\\./su.test(token)) return ESCAPES[token] ?? literal(token.slice(1));
    if (token === '*' && (first || tokens[index - 1] === '^')) return basic ? '\\*' : '';
    if (basic && ((token === '^' && !first) || (token === '$' && !last))) return literal(token);
    // POSIX lets repeats stack, as in "C++", which JavaScript rejects.
    if (token === '+' && ['+', '*'].includes(tokens[index - 1] ?? '')) return '';
    return token;
  });
  return parts.join('');
}

export function regexOf(
  pattern: string,
  options: { syntax: Syntax; ignoreCase?: boolean; wholeWords?: boolean },
): RegExp {
  const source = translate(pattern, options.syntax);
  const flags = options.ignoreCase ? 'isu' : 'su';
  try {
    const regex = new RegExp(source, flags);
    return options.wholeWords ? new RegExp(`(?<!${WORD})(?:${source})(?!${WORD})`, flags) : regex;
  } catch {
    throw new Refusal(
      `"${pattern}" is not a valid regular expression. To find it as it is, use grep -F.`,
    );
  }
}

function globSource(glob: string): string {
  return glob.replace(
    /\[[!^]?\]?(?:\[:\w+:\]|[^\]])*\]|\{[^{},]*,[^{}]*\}|\*+|\\?./gsu,
    (token) => {
      if (token.startsWith('*')) return '.*';
      if (token.length === 1) return token === '?' ? '.' : literal(token);
      if (token.startsWith('[')) return bracket(token.replace(/^\[!/, '[^'));
      if (token.startsWith('{'))
        return `(?:${token.slice(1, -1).split(',').map(globSource).join('|')})`;
      return literal(token.replace(/^\\/, ''));
    },
  );
}

/** Matches a whole name against `*`, `?`, `[a-z]` and `{a,b}`. */
export function globOf(glob: string, { ignoreCase = false } = {}): RegExp {
  const source = globSource(glob);
  try {
    return new RegExp(`^${source}$`, ignoreCase ? 'isu' : 'su');
  } catch {
    throw new Refusal(`"${glob}" is not a valid file pattern. Quote it if it is not meant as one.`);
  }
}
