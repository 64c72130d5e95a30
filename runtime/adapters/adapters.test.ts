import { generateText } from 'ai';
import { MockLanguageModelV4 } from 'ai/test';
import { describe, expect, it } from 'vitest';
import { throughJson } from '../../test/support/agent.ts';
import { LOOPS, PNG, SYSTEM } from '../../test/support/agent-loops.ts';
import { filler } from '../../test/support/conversations.ts';
import { serve } from '../../test/support/serve.ts';
import { createContext, forAnthropic } from '../index.ts';
import { forAiSdk } from './ai-sdk.ts';

const TURNS = 5;

/** Each turn is two parallel calls and an answer. The last reads a chunk instead, where it can. */
function script() {
  let calls = 0;
  return ({ body, api }) => {
    const turn = Math.floor(calls / 2);
    const thinking = api === 'messages' ? `Thought ${calls}.` : undefined;
    if (calls++ % 2 === 1) return { text: `Turn ${turn} is done.`, thinking };
    if (turn === TURNS - 1 && JSON.stringify(body.tools).includes('read_chunk'))
      return { thinking, toolCalls: [{ name: 'read_chunk', arguments: { id: '1/raw' } }] };
    const look = (part) => ({ name: 'look', arguments: { part, why: filler(60, part) } });
    return { text: 'Looking.', thinking, toolCalls: [look(2 * turn), look(2 * turn + 1)] };
  };
}

describe.each(Object.entries(LOOPS))('in the loop of %s', (name, turnOf) => {
  /** Each turn has a new context, as on a server. The server refuses what the vendor would. */
  async function converse(preset, options = {}, window = Infinity) {
    const { url, requests } = await serve({ reply: script(), window });
    const [history, reports] = [[], []];
    let state = null;
    for (let turn = 0; turn < TURNS; turn++) {
      const onReport = (report) => reports.push(report);
      const context = createContext(preset, { ...options, state, onReport });
      const text = turn === TURNS - 1 ? 'Which serial has part 0?' : `Inspect lot ${turn}.`;
      await turnOf({ context, url, history, text, image: turn === 0 });
      state = throughJson(context.state);
    }
    expect(requests.map(({ rejected }) => rejected)).toEqual(Array(2 * TURNS).fill(undefined));
    expect(reports.map(({ restarted }) => restarted)).toEqual(Array(2 * TURNS).fill(null));
    for (const { text } of requests) expect(text.startsWith(SYSTEM)).toBe(true);
    return { requests, reports, history: JSON.stringify(history) };
  }

  it('hybrid keeps a session in a window that it outgrows, and the agent keeps all of it', async () => {
    const window = /anthropic/i.test(name) ? 26_000 : 16_000;
    const { requests, reports, history } = await converse('hybrid', { window }, window);
    expect(reports.flatMap(({ shortened }) => shortened)).not.toEqual([]);
    expect(requests.map(({ text }) => text).join()).toMatch(/^look .*Moved out/m);
    expect(requests.at(-2).text).toContain('zq-7100');
    expect(requests.at(-2).text.length).toBeLessThan(history.length * 0.75);
    expect(history).not.toMatch(/Moved out|cache_control|cacheControl/);
    for (let part = 0; part < 2 * TURNS; part++) expect(history).toContain(`zq-${7100 + part}`);
  });

  it('a request stays valid where calls are dropped, or it would open on a reply', async () => {
    const { requests } = await converse([
      { selective_deletion: { keep: 2 } },
      { sliding_window: { messages: 6 } },
    ]);
    expect(requests.at(-1).text.match(/^look /gm)).toHaveLength(2);
    expect(requests.some(({ text }) => text.includes('(The conversation continues.)'))).toBe(true);
  });

  it("offload's tool is offered and run", async () => {
    const { requests } = await converse([{ offload: { trigger: 3000, keep: 2 } }]);
    expect(requests.at(-2).text).not.toContain('Inspect lot 0.');
    expect(requests.at(-1).text).toContain('Inspect lot 0.');
  });

  it('images and signed thinking go through, and Anthropic gets its cache marks', async () => {
    const { requests } = await converse([{ observation_truncation: { limit: 900, head: 500 } }]);
    const { raw, body } = requests.at(-1);
    expect(raw).toContain(PNG);
    if (!/anthropic/i.test(name)) return expect(raw).not.toContain('cache_control');
    expect(raw.match(/"type":"thinking"/g)).toHaveLength(2 * TURNS - 1);
    expect(raw.match(/"cache_control"/g)).toHaveLength(2);
    const mark = { type: 'ephemeral' };
    expect(body.system.at(-1).cache_control).toEqual(mark);
    expect(body.cache_control ?? body.messages.at(-1).content.at(-1).cache_control).toEqual(mark);
  });
});

describe('forAnthropic', () => {
  const hour = { type: 'ephemeral', ttl: '1h' };
  const marked = (role) => ({
    role,
    content: [{ type: 'text', text: 'Hi.', cache_control: hour }],
  });
  const marksOf = async (messages) => {
    const body = await forAnthropic(createContext('hybrid'), { system: 'Be brief.', messages });
    return [body.system, ...body.messages.map(({ content }) => content)].map(
      ([block]) => block.cache_control,
    );
  };

  it("puts no mark before the caller's own, and never a fifth", async () => {
    const [asked, answered, last] = [
      marked('user'),
      marked('assistant'),
      { role: 'user', content: 'So?' },
    ];
    expect(await marksOf([asked, answered, last])).toEqual([
      undefined,
      hour,
      hour,
      { type: 'ephemeral' },
    ]);
    expect((await marksOf([asked, answered, asked, answered, last])).at(-1)).toBeUndefined();
  });

  it.each([
    ['claude-haiku-4-5', ['thinking', 'text']],
    ['claude-sonnet-5-5', ['text']],
  ])('after an edit, sends %s a reply as %j', async (model, types) => {
    const content = [
      { type: 'thinking', thinking: 'Hm.', signature: 's' },
      { type: 'text', text: 'Yes.' },
    ];
    const turn = [
      { role: 'user', content: 'Well?' },
      { role: 'assistant', content },
    ];
    const messages = [...turn, ...turn, { role: 'user', content: 'And?' }];
    const body = await forAnthropic(createContext([{ turn_window: { turns: 2 } }]), {
      model,
      messages,
    });
    expect(body.messages[1].content.map(({ type }) => type)).toEqual(types);
  });
});

it('the AI SDK runs a call that was approved between turns, and can later drop it', async () => {
  const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
  const asks = { type: 'tool-call', toolCallId: 'c', toolName: 'wipe', input: '{}' };
  const says = { type: 'text', text: 'Done.' };
  const reply = (content, unified) => ({ content, finishReason: { unified }, usage, warnings: [] });
  const model = new MockLanguageModelV4({
    doGenerate: [reply([says, asks], 'tool-calls'), reply([says], 'stop'), reply([says], 'stop')],
  });
  const settings = forAiSdk(createContext([{ selective_deletion: { keep: 1 } }]), {
    wipe: { needsApproval: true, execute: () => 'Wiped.' },
  });
  const messages = [];
  const take = async (message) => {
    messages.push(message);
    const result = await generateText({ model, messages, ...settings });
    messages.push(...result.responseMessages);
    return result;
  };
  const { content } = await take({ role: 'user', content: 'Wipe it.' });
  const { approvalId } = content.find(({ type }) => type === 'tool-approval-request');
  await take({
    role: 'tool',
    content: [{ type: 'tool-approval-response', approvalId, approved: true }],
  });
  await take({ role: 'user', content: 'Thanks.' });
  const prompts = model.doGenerateCalls.map(({ prompt }) => JSON.stringify(prompt));
  expect(prompts.map((prompt) => prompt.includes('Wiped.'))).toEqual([false, true, false]);
});
