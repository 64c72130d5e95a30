import { runInNewContext } from 'node:vm';
import type { Corpus, CorpusDocument } from '../../core/corpus.ts';
import { messageOf } from '../../core/errors.ts';
import type { Tool } from '../../core/message.ts';
import type { Command } from './command.ts';
import { grep } from './grep.ts';
import { find, ls } from './list.ts';
import { cat, head, sed, wc } from './read.ts';
import { expand, parsePipeline } from './shell.ts';
import { type Line, Refusal, type Tree, treeOf } from './tree.ts';

export const COMMANDS_A_TURN = 20;
const OUTPUT_CHARACTERS = 40_000;
const TIME_LIMIT_MS = 8000;
const WARNINGS_SHOWN = 20;
const CUT_MARKER = '\n[Output cut at 40,000 characters. Narrow it with grep, head or sed -n.]';

const COMMANDS = new Map<string, Command>(Object.entries({ ls, find, grep, cat, head, sed, wc }));
const USAGE = 'Use ls, find, grep, cat, head, sed -n or wc, alone or joined by |.';

export const BROWSE_TOOL: Tool = {
  type: 'function',
  function: {
    name: 'browse',
    description: [
      'Browse the library of documents with one read-only, shell-style command.',
      'raw/ holds the documents. generated/titles.md lists their titles, and generated/headings/ their headings with line numbers. wiki/index.md lists the pages in wiki/topics/, which link to the documents on each topic.',
      "Commands: ls (-l -R), find (-name -iname -type -maxdepth), grep (-r -i -n -l -c -E -F -w -v -e -A -B -C -m --include), cat (-n), head (-n), sed -n '10,40p', wc (-l -w -c).",
      'Quotes, globs and | work. Other commands, redirection, substitution, ; and && do not. Paths are relative to the top of the library.',
      `Limits: 40,000 characters and 8 seconds a command, and ${COMMANDS_A_TURN} commands a turn.`,
    ].join('\n'),
    parameters: {
      type: 'object',
      properties: {
        command: { type: 'string', description: 'For example: grep -rin "some phrase" raw | head' },
      },
      required: ['command'],
      additionalProperties: false,
    },
  },
};

export interface Browsed {
  /** Never empty. A command that fails says why here. */
  output: string;
  /** The raw documents whose text is in the output, in order. Being named there is not enough. */
  documents: CorpusDocument[];
}

/** Runs a command over the corpus in memory: no shell is started and no disk is read. */
export function browse(
  corpus: Corpus,
  command: string,
  { timeLimitMs = TIME_LIMIT_MS } = {},
): Browsed {
  const tree = treeOf(corpus);
  try {
    // Not a sandbox: vm's timeout is what can interrupt a regular expression that backtracks.
    const context = { run: () => runPipeline(command, tree) };
    return runInNewContext('run()', context, { timeout: timeLimitMs });
  } catch (error) {
    const timedOut = (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    const text = timedOut
      ? `stopped after ${timeLimitMs / 1000} seconds. Use a simpler pattern or fewer files.`
      : messageOf(error);
    return render([{ text: `browse: ${text}` }]);
  }
}

function runPipeline(commandLine: string, tree: Tree): Browsed {
  const warnings: Line[] = [];
  let output: Iterable<Line> | undefined;
  for (const [first, ...words] of parsePipeline(commandLine)) {
    if (!first) throw new Refusal(`a command is missing. ${USAGE}`);
    const command = COMMANDS.get(first.text);
    if (!command) throw new Refusal(`${first.text} is not available. ${USAGE}`);
    output = command({
      args: words.flatMap((word) => expand(word, tree)),
      input: output,
      tree,
      warn: (message) => warnings.push({ text: `${first.text}: ${message}` }),
    });
  }
  const lines: Line[] = [];
  let length = -1;
  for (const line of output ?? []) {
    lines.push(line);
    length += line.text.length + 1;
    if (length > OUTPUT_CHARACTERS) break;
  }
  const hidden = warnings.splice(WARNINGS_SHOWN).length;
  if (hidden > 0) warnings.push({ text: `And ${hidden} more such errors.` });
  return render([...warnings, ...lines]);
}

function render(lines: readonly Line[]): Browsed {
  const whole = lines.map(({ text }) => text).join('\n');
  const isCut = whole.length > OUTPUT_CHARACTERS;
  const shown = isCut
    ? whole.slice(0, OUTPUT_CHARACTERS - CUT_MARKER.length).replace(/[\uD800-\uDBFF]$/, '')
    : whole;
  const documents = new Set<CorpusDocument>();
  let offset = 0;
  for (const { text, document, start = 0 } of lines) {
    // A label, a blank line and text beyond the cut show the model nothing of the document.
    if (document && shown.slice(offset + start, offset + text.length).trim())
      documents.add(document);
    offset += text.length + 1;
  }
  const output = isCut ? shown + CUT_MARKER : shown;
  return { output: output.trim() ? output : '(no output)', documents: [...documents] };
}
