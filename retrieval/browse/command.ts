import { parseArgs } from 'node:util';
import { type Line, type Located, Refusal, type Tree } from './tree.ts';

export interface Call {
  args: string[];
  /** The lines of the command before this one in the pipe. */
  input: Iterable<Line> | undefined;
  tree: Tree;
  /** Standard error: shown to the model, and never piped. */
  warn(message: string): void;
}

/** Lines are made on demand, so that work and memory stop where the output does. */
export type Command = (call: Call) => Iterable<Line>;

/** Each flag by its long name: its letter, followed by a colon if it takes a value. */
type Flags = Record<string, string>;

/** Reads GNU-style flags. Each flag that was given maps to its values, in order. */
export function readFlags<F extends Flags>(
  args: string[],
  flags: F,
): { given: Partial<Record<keyof F, string[]>>; operands: string[] } {
  const options = Object.fromEntries(
    Object.entries(flags).map(([long, spec]) => {
      const type = spec.endsWith(':') ? ('string' as const) : ('boolean' as const);
      const short = spec.replace(':', '');
      return [long, short ? { type, short } : { type }];
    }),
  );
  const given: Partial<Record<keyof F, string[]>> = {};
  const operands: string[] = [];
  for (const token of parseArgs({ args, options, strict: false, tokens: true }).tokens) {
    if (token.kind === 'positional') operands.push(token.value);
    if (token.kind !== 'option') continue;
    if (!Object.hasOwn(flags, token.name)) {
      const known = Object.entries(options).map(([long, option]) =>
        'short' in option ? `-${option.short}` : `--${long}`,
      );
      throw new Refusal(`${token.rawName} is not supported. Use: ${known.join(' ')}.`);
    }
    if (flags[token.name]?.endsWith(':') && token.value === undefined) {
      throw new Refusal(`${token.rawName} needs a value.`);
    }
    const name: keyof F = token.name;
    given[name] = [...(given[name] ?? []), token.value ?? ''];
  }
  return { given, operands };
}

/** The last of a flag's values, as a count. */
export function countOf(values: readonly string[] | undefined): number | undefined {
  const value = values?.at(-1);
  if (value === undefined) return undefined;
  if (!/^\d+$/.test(value)) throw new Refusal(`"${value}" is not a whole number of 0 or more.`);
  return Number(value);
}

/** The entries at these paths. One that is missing is reported, and the others go on. */
export function locate({ tree, warn }: Call, paths: readonly string[]): Located[] {
  return paths.flatMap((path) => {
    const entry = tree.at(path);
    if (!entry) warn(`${path}: No such file or directory`);
    return entry ? [{ path, entry }] : [];
  });
}

export interface Source {
  /** Absent for a pipe. */
  path?: string;
  lines: Iterable<Line>;
}

/** What a command reads: the files named, or else the pipe. */
export function sourcesOf(call: Call, paths: readonly string[]): Source[] {
  if (paths.length === 0) {
    if (!call.input) throw new Refusal('name a file to read. `ls -R raw` lists the documents.');
    return [{ lines: call.input }];
  }
  return locate(call, paths).flatMap(({ path, entry }) => {
    if (entry.children) call.warn(`${path}: Is a directory`);
    return entry.children ? [] : [{ path, lines: entry.lines }];
  });
}

/** The line behind a label, such as its file's name, which is not the document's text. */
export function labelled(label: string, line: Line): Line {
  return { ...line, text: label + line.text, start: label.length + (line.start ?? 0) };
}

export function bytesOf({ text }: Line): number {
  return Buffer.byteLength(text) + 1;
}
