import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { O200K } from '../../core/tokens.ts';
import { loadDataset } from '../../datasets/load.ts';
import { probe, smallSession, toolTurns } from '../../test/support/conversations.ts';
import { play, scripted } from '../../test/support/harness.ts';
import { project, ROOT } from '../../test/support/project.ts';
import { assistant, system, user } from '../../test/support/vendor-fixtures.ts';
import { closePreset, columnsOf, loadPreset } from '../load-preset.ts';

async function open(files, preset = Object.keys(files)[0], settings = undefined) {
  const { dir } = project(files);
  const loaded = await loadPreset({ preset, settings }, { baseDir: dir });
  onTestFinished(() => closePreset(loaded));
  return { ...loaded, dir, strategy: loaded.steps[0].strategy };
}

const small = smallSession('small', { turns: 3, resultTokens: 40 });
const saying = (text) => ({ messages: [system('S'), user(text), assistant('OK.')] });
const contextOf = (history) => ({ history, scale: O200K, state: {}, window: 1000 });

describe("a user's module", () => {
  it('may use enums, top-level await, extensionless imports and content parts, and keeps identities', async () => {
    const { name, builtIn, strategy } = await open({
      'mine.ts': `import { shout } from './shout';
        enum Keep { Last = 2 }
        await null;
        export default (messages: any[]) => [
          { role: 'user', content: [{ type: 'text', text: shout('a') }, { type: 'text', text: 'b' }] },
          ...structuredClone(messages.slice(-Keep.Last)),
        ];`,
      'shout.ts': 'export const shout = (text: string) => text.toUpperCase();',
    });
    const messages = [user('one'), assistant('two\u2028$&'), user('one')];
    const context = contextOf(messages);
    const output = await strategy(messages, context);
    expect([name, builtIn, strategy.persists]).toEqual(['mine', undefined, false]);
    expect(output[0]).toEqual(user('A\nb'));
    expect(output.map((message) => messages.indexOf(message))).toEqual([-1, 1, 2]);
    expect((await strategy(messages, context))[0]).toBe(output[0]);
  });

  it('has a state of its own for each probe, even where that looks like a message', async () => {
    const { strategy } = await open({
      'mine.ts': `export default (messages, { state }) => {
        state.log ??= new Set([{ role: 'system', content: '' }]);
        const [note] = state.log;
        note.content += messages.at(-1).content;
        return [{ ...note }, ...messages];
      };`,
    });
    const probes = [probe('a', 'First?', ['S']), probe('b', 'Second?', ['S'])];
    const { cells } = await play(strategy, { ...saying('Hello'), probes });
    expect([cells.a, cells.b].map(({ sent }) => sent[0].content)).toEqual([
      'HelloFirst?',
      'HelloSecond?',
    ]);
  });

  it('gets the model, token counts, tools, and state that no other probe sees', async () => {
    const { strategy } = await open(
      {
        'mine.cjs': `module.exports = async (messages, { state, model, countTokens, history }) => {
          state.asked ??= new Set();
          if (history.at(-1).content.endsWith('?')) state.asked.add(history.at(-1).content);
          state.note ??= { role: 'system', content: await model.complete(messages) + countTokens(messages) };
          return messages.includes(state.note) ? messages : [state.note, ...messages];
        };
        module.exports.persists = true;
        module.exports.tools = [{
          definition: { type: 'function', function: { name: 'asked' } },
          run: (input, { state }) => input.prefix + [...state.asked],
        }];`,
      },
      'mine.cjs',
    );
    const call = {
      id: 't',
      type: 'function',
      function: { name: 'asked', arguments: '{"prefix":">"}' },
    };
    const model = scripted(({ purpose, messages }) => {
      if (purpose === 'summary') return 'tokens: ';
      const last = messages.at(-1);
      return last.role === 'tool' ? last.content : { message: assistant(null, call) };
    });
    const probes = [probe('a', 'First?', ['S']), probe('b', 'Second?', ['S'])];
    const { record, cells } = await play(strategy, { ...saying('Hello'), probes }, { model });
    expect(record.summaries).toHaveLength(1);
    expect(cells.a.sent.map(({ content }) => content)).toEqual([
      'tokens: 10',
      'S',
      'Hello',
      'OK.',
      'First?',
    ]);
    expect([cells.a.answer.text, cells.b.answer.text]).toEqual(['>First?', '>Second?']);
  });

  it('has each fault named, and then carries on', async () => {
    const { strategy } = await open({
      'mine.mjs': `export default (messages, { model, history }) => {
        const faults = {
          throws() { throw new RangeError('no'); },
          exits() { try { process.exit(3); } catch {} return messages; },
          rejects() { Promise.reject(new Error('lost')); return messages; },
          pops: () => (messages.shift(), messages),
          edits: () => ((messages[0].content = 'x'), messages),
          forgets() {},
          nulls: () => [null],
          strings: () => ['hi'],
          roles: () => [{ role: 'human', content: 'hi' }],
          images: () => [{ role: 'user', content: [{ type: 'image_url' }] }],
          asks: () => model.complete([{ role: 'tool', tool_call_id: 'x', content: '' }]).catch(() => messages),
        };
        return (faults[messages[1].content] ?? (() => messages))();
      };`,
    });
    for (const [text, status, cause] of [
      ['throws', 'error', 'it threw RangeError: no (mine.mjs:3)'],
      ['exits', 'error', 'it called process.exit(3)'],
      ['rejects', 'error', 'it left a rejection unhandled: Error: lost'],
      ['pops', 'error', 'it changed its input'],
      ['edits', 'error', 'it changed its input'],
      ['forgets', 'invalid', 'it returned undefined, not a list of messages'],
      ['nulls', 'invalid', 'message 0 of its output is null, not a message'],
      ['strings', 'invalid', 'is "hi", not a message'],
      ['roles', 'invalid', 'has a wrong `role`'],
      ['images', 'invalid', 'has a wrong `content`'],
      ['asks', 'invalid', 'message 0 of its request to the model'],
    ]) {
      const session = saying(text);
      const { record } = await play(strategy, session);
      expect([text, record.status]).toEqual([text, status]);
      expect(record.fault).toContain(cause);
      expect(session).toEqual(saying(text));
      expect((await play(strategy, saying('fine'))).record.status).toBe('ok');
    }
  });

  it.each([
    ['{ await null; for (;;); }', 'it did not finish within 0.3 s'],
    ['new Promise(() => {})', 'it did not finish within 0.3 s'],
    ["process.kill(process.pid, 'SIGKILL')", 'its process ended on SIGKILL'],
    ['{ for (;;) await model.complete(messages); }', 'it called the model more than 102 times'],
  ])('is stopped at %s, once', async (body, cause) => {
    const files = { 'mine.mjs': `export default async (messages, { model }) => ${body}` };
    const timeout = cause.includes('0.3') ? 0.3 : 60;
    const { strategy } = await open(files, 'mine.mjs', { timeout });
    const model = scripted(() => 'text');
    expect((await play(strategy, saying('a'), { model })).record.fault).toContain(cause);
    expect((await play(strategy, small)).record.fault).toContain(`not run, since earlier ${cause}`);
  });

  it('is not timed while it waits for the model, and its process ends on closing', async () => {
    const preset = await open(
      {
        'mine.js': `export default async (messages, { model }) =>
          [{ role: 'user', content: await model.complete(messages) + process.pid }];`,
      },
      'mine.js',
      { timeout: 1 },
    );
    const complete = () => new Promise((resolve) => setTimeout(resolve, 1500, ''));
    const messages = [user('Hi')];
    const context = { ...contextOf(messages), countTokens: () => 1, model: { complete } };
    const pid = Number((await preset.strategy(messages, context))[0].content);
    expect(process.kill(pid, 0)).toBe(true);
    closePreset(preset);
    await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow('ESRCH'), 30_000);
  });

  it.each([
    [{}, 'there is no file'],
    [{ 'mine.ts': 'export const trim = () => [];' }, 'its default export is not a function'],
    [{ 'mine.ts': 'export default (' }, 'mine.ts cannot be loaded'],
  ])('is refused before the run: %j', async (files, message) => {
    await expect(open(files, 'mine.ts')).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringContaining(message),
    });
  });
});

describe('agent.py', () => {
  const AGENT = `
import anthropic, json, sys
from anthropic.types import Message
client = anthropic.Anthropic()

def sliding_window(messages, n=2):
    if messages[1]["content"] == "exit":
        sys.exit(2)
    if messages[1]["content"] == "append":
        messages.append(messages[1])
    if messages[1]["content"] == "print":
        print("a line from agent.py")
    return [messages[0]] + [dict(message) for message in messages[1:][-n:]]

def selective_delete(messages, tags, preserve_recent=10):
    return [{"role": "user", "content": json.dumps([messages, tags])}]

def compact(messages, llm_client, threshold_tokens=8000, recent_keep=10):
    if len(messages) < 14:
        return messages
    reply = llm_client.messages.create(model="m", max_tokens=77, system="Sum up.", messages=messages[1:5])
    text = f"{reply.content[0].text} {reply.stop_reason} {reply.usage.output_tokens}"
    return [messages[0], {"role": "user", "content": text}] + messages[-2:]
`;
  const agent = (name) => open({ 'agent.py': AGENT }, `./agent.py:${name}`);

  it('gives a column for each function, and names a wrong one', async () => {
    const { dir } = project({ 'agent.py': AGENT });
    expect((await columnsOf(join(dir, 'agent.py'))).map(({ label }) => label)).toEqual([
      'agent.sliding_window',
      'agent.selective_delete',
      'agent.compact',
    ]);
    await expect(agent('compat')).rejects.toThrow('Did you mean "compact"?');
    await expect(open({ 'agent.py': 'def compact(:' }, 'agent.py:compact')).rejects.toThrow(
      /SyntaxError.*line 1/,
    );
    vi.stubEnv('CONTEXT_EVALS_PYTHON', join(dir, 'absent'));
    await expect(agent('compact')).rejects.toThrow('CONTEXT_EVALS_PYTHON');
    vi.unstubAllEnvs();
  });

  it("sees the lab's files message for message, and automatic tags elsewhere", async () => {
    const { strategy } = await agent('selective_delete');
    const seen = async (messages) =>
      JSON.parse((await strategy(messages, contextOf(messages)))[0].content);
    for (const { id, messages } of (await loadDataset('lab')).sessions) {
      const file = (part) =>
        JSON.parse(readFileSync(join(ROOT, 'datasets/lab', part, `${id}.json`), 'utf8'));
      expect(await seen(messages)).toEqual([file('conversations'), file('tags')]);
    }
    const [messages, tags] = await seen(toolTurns(1));
    expect(messages[0]).toEqual(system(''));
    expect(tags).toEqual(['preserve', 'preserve', 'expirable', 'expirable', 'preserve']);
  });

  it("persists what compact writes with the run's model", async () => {
    const model = scripted(() => 'Short');
    const { record, cells } = await play((await agent('compact')).strategy, small, { model });
    expect(record.status).toBe('ok');
    expect(record.summaries).toHaveLength(1);
    expect(model.requests[0]).toMatchObject({ maxTokens: 77, purpose: 'summary' });
    expect(model.requests[0].messages).toEqual([system('Sum up.'), ...small.messages.slice(1, 5)]);
    expect(cells.port.sent[1]).toEqual(user('Short end_turn 1'));
    expect([cells.port.kept, cells.owner.kept]).toEqual([false, true]);
  });

  it('has an orphaned result shown as invalid, and its other faults named', async () => {
    const { strategy } = await agent('sliding_window');
    const orphaning = {
      messages: [system('S'), ...toolTurns(1)],
      probes: [probe('p', 'Q?', ['S'])],
    };
    const { cells } = await play(strategy, orphaning, { mode: 'once' });
    expect(cells.p).toMatchObject({ status: 'invalid', fault: expect.stringContaining('"c0"') });
    const faultAt = async (text) => (await play(strategy, saying(text))).record.fault;
    expect(await faultAt('exit')).toContain('it raised SystemExit: 2 (agent.py:8)');
    expect(await faultAt('append')).toContain('it changed its input');
    expect(await faultAt('print')).toBeUndefined();
  });
});
