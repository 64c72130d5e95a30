import type { Message } from './message.ts';

const FENCED = /```(\w*)[^\S\n]*\n(.*?)\n```/gs;
const SHELL = ['bash', 'mswea_bash_command', ''];

/** Some agents write a command as a fenced block. Their importers leave it in the text, beside an empty call. */
function commandIn(content: string): string[] {
  const blocks = [...content.matchAll(FENCED)];
  const command = SHELL.flatMap((tag) => blocks.findLast(([, own]) => own === tag)?.[2] ?? []);
  return command.slice(0, 1);
}

/** The strings that a message passes to tools. Arguments that are not JSON count as one. */
export function callStrings({ content, tool_calls = [] }: Message): string[] {
  const strings: string[] = [];
  for (const { function: call } of tool_calls) {
    if (call.name === 'bash' && call.arguments === '{}') strings.push(...commandIn(content ?? ''));
    const left: unknown[] = [];
    try {
      left.push(JSON.parse(call.arguments));
    } catch {
      left.push(call.arguments);
    }
    for (const value of left) {
      if (typeof value === 'string') strings.push(value);
      else if (typeof value === 'object' && value)
        for (const item of Object.values(value)) left.push(item);
    }
  }
  return strings;
}
