import { inputOf, type Message, type ToolCall } from '../../core/message.ts';

/** One text of a message: what was said, one argument of a call, or a result. */
export interface Source {
  voice: 'user' | 'agent' | 'call' | 'result';
  /** What it is about, such as a file or a command. Its excerpts are shown under this. */
  subject: string;
  /** Which of the subject's texts it is, such as the tool that returned it. */
  label: string;
  /** The names of the files that its call was about. */
  files: string[];
  text: string;
  /** It is what an edit takes out. */
  isReplaced?: boolean;
}

const SUBJECT_CHARS = 120;
/** A call names its files near the start of an argument. Further on, names belong to what it writes. */
const OPENING_CHARS = 300;
const FILE = /(?<![\w-])[\w-]+(?:\.[\w-]+)*\.[a-z]{1,5}(?![\w(.])/g;
const PATH = /^[^\s*]+\.[a-z]{1,5}$/;
const SAYS_ENOUGH = 24;
const MOST_FILES = 8;

/** Every text and number in a call's input, by its key. Input that is no JSON object is one text. */
function argumentsOf({ function: call }: ToolCall): [key: string, text: string][] {
  const found: [string, string][] = [];
  const left = Object.entries(call.arguments.trimStart()[0] === '{' ? inputOf(call.arguments) : {});
  if (left.length === 0 && call.arguments !== '{}') return [['input', call.arguments]];
  for (let entry = left.pop(); entry; entry = left.pop()) {
    const [key, value] = entry;
    if (typeof value === 'string' || typeof value === 'number') found.push([key, String(value)]);
    else if (Array.isArray(value) && value.every((item) => typeof item !== 'object'))
      found.push([key, value.join('\n')]);
    else if (Array.isArray(value)) for (const item of value) left.push([key, item]);
    else for (const inner of Object.entries(value ?? {})) left.push(inner);
  }
  return found.reverse();
}

/** A call's file if it has one, or else its name and the start of its input. Some have that in what was `said`. */
function aboutOf(call: ToolCall, said: string): Pick<Source, 'subject' | 'files'> {
  const texts = argumentsOf(call)
    .slice(0, MOST_FILES)
    .map(([, text]) => text.slice(0, OPENING_CHARS).trim());
  const path = texts.slice(0, 2).find((text) => PATH.test(text));
  const files = (path ?? (texts.join('\n') || said.slice(-OPENING_CHARS))).match(FILE) ?? [];
  // A first argument that says this much is a command or a query, and the rest are its settings.
  const telling = (texts[0]?.length ?? 0) > SAYS_ENOUGH ? texts.slice(0, 1) : texts;
  const input = [...[call.function.name, ...telling].join(' ').replace(/\s+/g, ' ')];
  const start = input.slice(0, SUBJECT_CHARS).join('') + (input[SUBJECT_CHARS] ? '…' : '');
  return { subject: path ?? start, files: files.slice(0, MOST_FILES) };
}

/** The texts of the message at `place`. */
export function sourcesOf(history: readonly Message[], place: number): Source[] {
  const { role, content, tool_calls = [], tool_call_id } = history[place] as Message;
  const text = content ?? '';
  if (role === 'system') return [];
  if (role === 'tool') {
    let at = place;
    while (history[at]?.role === 'tool') at--;
    const earlier = history.slice(at + 1, place).filter((m) => m.tool_call_id === tool_call_id);
    const call = history[at]?.tool_calls?.filter(({ id }) => id === tool_call_id)[earlier.length];
    if (!call) return [];
    const about = aboutOf(call, history[at]?.content ?? '');
    return [{ voice: 'result', ...about, label: `${call.function.name} returned`, text }];
  }
  const voice = role === 'user' ? 'user' : 'agent';
  const label = role === 'user' ? 'the user said' : 'you said';
  const inputs = tool_calls.flatMap((call) => {
    const about = aboutOf(call, text);
    return argumentsOf(call).map(
      ([key, text]): Source => ({
        voice: 'call',
        ...about,
        label: `your ${call.function.name} ${key}`,
        text,
        isReplaced: /^old/i.test(key),
      }),
    );
  });
  return [{ voice, subject: 'The conversation', label, files: [], text }, ...inputs];
}
