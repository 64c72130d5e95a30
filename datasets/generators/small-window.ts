import type { Probe, Session } from '../../core/dataset.ts';
import { messageMentions } from '../../core/matching/mentions.ts';
import type { Message, Tool } from '../../core/message.ts';
import { seededRandom } from '../../core/random.ts';
import { countText } from '../../core/tokens.ts';
import { assistantMessage, toolCall } from '../../models/backend.ts';
import { CHAT_SYSTEM, messagesOf, readTemplates, writeChat } from './long-context/chat.ts';
import { createExpander } from './sessions/grammar.ts';
import type { Rules } from './sessions/sources.ts';

/** The story's own words, or that many tokens of filler from a rule. */
type Part = string | { fill: string; tokens: number };

type Step =
  { chat: number } | { user: string | Part[]; command?: string; output?: Part[]; reply: string };

interface Story {
  id: string;
  system?: string;
  steps: Step[];
  probes: (Pick<Probe, 'id' | 'type' | 'question'> & { expect: string[]; stale?: string[] })[];
}

const SHELL: Tool = {
  type: 'function',
  function: {
    name: 'run_command',
    description: 'Runs a shell command and returns its output.',
    parameters: {
      type: 'object',
      properties: { command: { type: 'string' } },
      required: ['command'],
    },
  },
};

function buildSession(story: Story, rules: Rules): Session {
  const random = seededRandom(story.id);
  const expand = createExpander(rules, random);
  let serial = 0;

  function write(part: Part): string {
    if (typeof part === 'string') return part;
    const blocks = [];
    for (let left = part.tokens; left > 0; ) {
      const block = expand(`~${part.fill}~`, { serial: String(++serial) });
      blocks.push(block);
      left -= countText(`${block}\n`);
    }
    return blocks.join('\n');
  }

  function play(step: Step, number: number): Message[] {
    if ('chat' in step) return writeChat(step.chat, random).flatMap(messagesOf);
    const { user, command, output = [], reply } = step;
    const turn = messagesOf({ user: [user].flat().map(write).join('\n'), reply });
    if (!command) return turn;
    const id = `call_${number}`;
    const call = toolCall(id, SHELL.function.name, JSON.stringify({ command }));
    const result: Message = {
      role: 'tool',
      content: output.map(write).join('\n'),
      tool_call_id: id,
    };
    return turn.toSpliced(1, 0, assistantMessage('', [call]), result);
  }

  const messages: Message[] = [
    { role: 'system', content: story.system ?? CHAT_SYSTEM },
    ...story.steps.flatMap(play),
  ];
  const probes = story.probes.map(({ expect, stale = [], ...probe }) => ({
    ...probe,
    expect: [expect],
    stale,
    // The first mention alone, so that the dataset check reports any other as a leak.
    evidence: [messages.findIndex((message) => messageMentions(message, expect))],
    after: messages.length - 1,
    inferred: false,
  }));
  const tools = messages.some(({ role }) => role === 'tool') ? [SHELL] : [];
  return { id: story.id, tools, messages, probes };
}

/** The bundled `small-window` dataset: three ways to outgrow 32,000 tokens, twice each. */
export function buildSmallWindow(): Session[] {
  const { stories, rules } = readTemplates<{ stories: Story[] }>('small-window.yaml');
  return stories.map((story) => buildSession(story, rules));
}
