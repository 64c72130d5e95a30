import { describe, expect, type TestContext, test } from 'vitest';
import type { Message, Tool } from '../../core/message.ts';
import { openModel } from '../../models/open-model.ts';
import { liveModel } from './live.ts';

const system: Message = { role: 'system', content: 'You are an airline agent. Answer briefly.' };
const user = (content: string): Message => ({ role: 'user', content });
const assistant = (content: string): Message => ({ role: 'assistant', content });

const tools: Tool[] = ['get_seat', 'get_gate'].map((name) => ({
  type: 'function',
  function: { name, parameters: { type: 'object', properties: { booking: { type: 'string' } } } },
}));

/** Two parallel calls. Only the second one's result names the gate. */
function lookUp(gate: string): Message[] {
  return [
    system,
    user('Look up my booking.'),
    {
      role: 'assistant',
      content: null,
      tool_calls: tools.map(({ function: { name } }) => ({
        id: `call_${name}`,
        type: 'function',
        function: { name, arguments: '{"booking":"QX7PLM"}' },
      })),
    },
    { role: 'tool', tool_call_id: 'call_get_seat', content: 'The seat is by the window.' },
    {
      role: 'tool',
      tool_call_id: 'call_get_gate',
      content: `The flight leaves from gate ${gate}.`,
    },
  ];
}

describe.for(['chat', 'messages'] as const)('the %s API', (api) => {
  async function ask(context: TestContext, messages: Message[], maxTokens = 40) {
    const { id, baseUrl } = liveModel(context, api);
    const model = await openModel(id, { baseUrl });
    return model.complete({
      messages,
      ...(messages.some(({ role }) => role === 'tool') && { tools }),
      purpose: 'answer',
      maxTokens,
      scope: 'live',
    });
  }

  test('replies, with usage and time to first token', async (context) => {
    const reply = await ask(context, [user('What is the capital of France? Answer in one word.')]);
    expect(reply.message.role).toBe('assistant');
    expect(reply.message.content).toContain('Paris');
    expect(reply.stop).toBe('done');
    expect(reply.usage.input).toBeGreaterThan(10);
    expect(reply.usage.output).toBeGreaterThan(0);
    expect(reply.ttftMs).toBeGreaterThan(0);
    expect(reply.ttftMs).toBeLessThan(reply.latencyMs);
  });

  test('counts the whole prompt when the server has it cached', async (context) => {
    const messages = [system, user('May I bring a violin on board?')];
    const first = await ask(context, messages, 4);
    const second = await ask(context, messages, 4);
    expect(second.replayed).toBeFalsy();
    expect(second.usage.input).toBe(first.usage.input);
  });

  test('says when a reply was cut off', async (context) => {
    const reply = await ask(context, [user('Tell me a long story about a lighthouse.')], 4);
    expect(reply.stop).toBe('cut_off');
  });

  test('recalls a fact from the history, and cannot guess it', async (context) => {
    const fact = [user('My loyalty number is 58213.'), assistant('Thank you, I have noted it.')];
    const rest = [user('Is lunch served?'), assistant('Yes.'), user('What is my loyalty number?')];
    expect((await ask(context, [system, ...fact, ...rest])).message.content).toContain('58213');
    expect((await ask(context, [system, ...rest])).message.content).not.toContain('58213');
  });

  // A chat template can drop a role that it does not know, and the server still answers 200.
  test('shows the model a tool result from an earlier turn', async (context) => {
    const rest = [
      assistant('Your seat is by the window.'),
      user('Which gate does the flight leave from?'),
    ];
    const reply = await ask(context, [...lookUp('B41'), ...rest]);
    expect(reply.message.content).toContain('B41');
  });

  // The Messages API carries the results and the question in one user message.
  test('shows the model a tool result that comes just before the question', async (context) => {
    const question = user('Which gate does the flight leave from?');
    const reply = await ask(context, [...lookUp('K73'), question]);
    expect(reply.message.content).toContain('K73');
  });

  test('reports a prompt that is over the window as an overflow', async (context) => {
    const words = 'gate '.repeat(liveModel(context, api).window + 500);
    await expect(ask(context, [user(words)])).rejects.toMatchObject({ kind: 'overflow' });
  });
});
