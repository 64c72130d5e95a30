import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { probe } from '../../../test/support/conversations.ts';
import { play, scripted } from '../../../test/support/harness.ts';
import { project, ROOT } from '../../../test/support/project.ts';
import { assistant, system, user } from '../../../test/support/vendor-fixtures.ts';
import { closePreset, loadPreset } from '../../load-preset.ts';

async function open(code) {
  const { dir } = project({
    'mine.mjs': `import { AIMessage, createMiddleware, todoListMiddleware } from 'langchain';
      import { FakeListChatModel } from '@langchain/core/utils/testing';
      import { withLangGraph } from '@langchain/langgraph/zod';
      import { z } from 'zod';
      const made = (hooks) => createMiddleware({ name: 'mine', ...hooks });
      ${code}`,
  });
  symlinkSync(join(ROOT, 'node_modules'), join(dir, 'node_modules'), 'junction');
  const preset = await loadPreset({ preset: 'mine.mjs' }, { baseDir: dir });
  onTestFinished(() => closePreset(preset));
  return preset.steps[0].strategy;
}

const saying = (text) => ({ messages: [system('S'), user(text), assistant('OK.')] });

describe("a user's LangChain middleware", () => {
  it('leaks neither its state nor an edit in place from one probe to the next', async () => {
    const strategy = await open(`export const mine = made({
      stateSchema: z.object({ log: z.array(z.string()).default([]) }),
      beforeModel({ log, messages }) {
        log.push(messages.at(-1).text);
        messages[0].content += '|' + log;
      },
    });`);
    const probes = [probe('a', 'A?', ['S']), probe('b', 'B?', ['S'])];
    const { cells } = await play(strategy, { ...saying('Hi'), probes });
    expect(strategy.persists).toBe(true);
    const firsts = [cells.a, cells.b].map(({ sent }) => sent[1].content);
    expect(firsts).toEqual(['Hi|Hi|Hi,A?', 'Hi|Hi|Hi,B?']);
  });

  it('has every model call metered, and is told of whatever is not honoured', async () => {
    const strategy = await open(`const own = new FakeListChatModel({ responses: ['free'] });
      const ways = {
        plain: (request, handler) => handler(request),
        asks: async (request, handler) => (await request.model.invoke('Sum up.'), handler(request)),
        own: async (request, handler) => (await own.invoke('Sum up.'), handler(request)),
        streams: async (request, handler) => (await Array.fromAsync(await own.stream('Sum up.')), handler(request)),
        routes: (request, handler) => handler({ ...request, model: own }),
        filters: (request, handler) => handler({ ...request, tools: request.tools.slice(1) }),
        reads: async (request, handler) => { const reply = await handler(request); reply.text; return reply; },
        replaces: async (request, handler) => (await handler(request), new AIMessage('Mine.')),
        skips: () => new AIMessage('Cached.'),
        retries: async (request, handler) => (await handler(request), handler(request)),
      };
      export default made({
        beforeModel: { canJumpTo: ['end'], hook: ({ messages }) => messages[0].text === 'jumps' ? { jumpTo: 'end' } : undefined },
        wrapModelCall: (request, handler) => ways[request.messages[0].text](request, handler),
      });`);
    for (const [way, status, calls, ...told] of [
      ['plain', 'ok', 0],
      ['asks', 'ok', 1],
      ['own', 'ok', 1, 'calls a model of its own'],
      ['streams', 'ok', 1, 'calls a model of its own'],
      ['routes', 'ok', 0, 'picks another model'],
      ['filters', 'ok', 0, "the agent's tools"],
      ['reads', 'ok', 0, 'uses the reply'],
      ['replaces', 'ok', 0, 'replaces the reply'],
      ['skips', 'error', 0, 'called the handler 0 times'],
      ['retries', 'error', 0, 'called the handler 2 times'],
      ['jumps', 'error', 0, 'jumps to "end"'],
    ]) {
      const { record } = await play(strategy, saying(way), { model: scripted(() => 'Short') });
      const said = record.fault ? [record.fault] : record.warnings;
      expect([way, record.status, record.summaries.length, ...said]).toEqual([
        way,
        status,
        calls,
        ...told.map((text) => expect.stringContaining(text)),
      ]);
    }
  });

  it.each([
    ['export default todoListMiddleware();', 'brings tools of its own'],
    ['export default made({ stateSchema: z.object({ n: z.number() }) });', 'no default for'],
    ['export default made({ contextSchema: z.object({ n: z.number() }) });', 'contextSchema'],
    [
      'export default made({ stateSchema: z.object({ n: withLangGraph(z.number().default(0), { reducer: { fn: Math.max } }) }) });',
      'with a reducer',
    ],
    ['export const a = made({}), b = made({});', 'several middleware (a, b)'],
    ['export default [made({}), (messages) => messages];', 'item 1 of its list'],
  ])('is refused before the run: %s', async (code, cause) => {
    await expect(open(code)).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringContaining(cause),
    });
  });
});
