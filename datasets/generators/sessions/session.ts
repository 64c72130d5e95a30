import type { Session } from '../../../core/dataset.ts';
import type { Message, Tool } from '../../../core/message.ts';
import { seededRandom } from '../../../core/random.ts';
import { createExpander } from './grammar.ts';
import { type Layout, placeProbes } from './probes.ts';
import type { Story, Toolset } from './sources.ts';
import { planTurns, type Step } from './steps.ts';
import { createTraffic } from './traffic.ts';

/** Rough sizes of what lies outside the results' bodies. */
const TOKENS_A_TURN = 90;
const TOKENS_A_CALL = 70;

function toolsOf(toolset: Toolset): Tool[] {
  return Object.entries(toolset.tools).map(([name, { description, parameters }]) => {
    const properties = Object.fromEntries(
      Object.entries(parameters).map(([key, text]) => [key, { type: 'string', description: text }]),
    );
    const schema = { type: 'object', properties, required: Object.keys(parameters) };
    return { type: 'function', function: { name, description, parameters: schema } };
  });
}

function tokensPerWeight(story: Story, steps: Step[]): number {
  const fixed = steps.reduce((sum, step) => sum + (step.tokens ?? 0) + TOKENS_A_CALL, 0);
  const weight = steps.reduce((sum, step) => sum + step.weight, 0);
  return (story.tokens - fixed - story.turns.length * TOKENS_A_TURN) / weight;
}

/** Expands a story into a whole session. The story's id is the seed. */
export function buildSession(story: Story): Session {
  const random = seededRandom(story.id);
  const expand = createExpander(story.rules, random);
  const writeTraffic = createTraffic(story, expand, random);
  const plan = planTurns(story, expand, random);
  const scale = tokensPerWeight(story, plan.flat(2));

  const messages: Message[] = [];
  const layout: Layout = { written: [], turnEnds: [] };
  let now = Date.parse(story.start);
  const add = (message: Message, { seconds, text }: { seconds: number; text?: string }): void => {
    now += seconds * 1000;
    if (text) layout.written.push({ index: messages.length, text });
    messages.push({ ...message, at: new Date(now).toISOString() });
  };

  add({ role: 'system', content: `${story.system}\n\n${story.toolset.guidance}` }, { seconds: 0 });
  story.turns.forEach(({ idle, user, reply }, turn) => {
    const pause = turn === 0 ? 0 : (idle ?? 0) * 60 + random.int(40, 220);
    add({ role: 'user', content: user }, { seconds: pause, text: user });
    for (const [position, round] of (plan[turn] ?? []).entries()) {
      const traffic = round.map((step) => ({
        ...writeTraffic(step, { tokens: step.tokens ?? step.weight * scale, now }),
        text: step.lines.map((line) => line.text).join('\n'),
      }));
      const content = random.next() < 0.3 ? expand(position ? '~aside~' : '~opener~') : null;
      const calls = traffic.map(({ call }) => call);
      add({ role: 'assistant', content, tool_calls: calls }, { seconds: random.int(2, 12) });
      for (const { call, result, text } of traffic) {
        const seconds = random.int(1, 9);
        add({ role: 'tool', content: result, tool_call_id: call.id }, { seconds, text });
      }
    }
    add({ role: 'assistant', content: reply }, { seconds: random.int(4, 20), text: reply });
    layout.turnEnds.push(messages.length - 1);
  });

  const probes = placeProbes(story, layout);
  return { id: story.id, tools: toolsOf(story.toolset), messages, probes };
}
