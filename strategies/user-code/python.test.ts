import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { counterFor, O200K } from '../../core/tokens.ts';
import { probe, smallSession, toolTurns } from '../../test/support/conversations.ts';
import { play, scripted } from '../../test/support/harness.ts';
import { project } from '../../test/support/project.ts';
import { assistant, system, user } from '../../test/support/vendor-fixtures.ts';
import { closePreset, columnsOf, loadPreset } from '../load-preset.ts';

async function open(code, name = 'trim') {
  const { dir } = project({ 'mine.py': code });
  const loaded = await loadPreset({ preset: `./mine.py:${name}` }, { baseDir: dir });
  onTestFinished(() => closePreset(loaded));
  return loaded.steps[0].strategy;
}

const countTokens = counterFor(O200K);
const contextOf = (history) => ({ history, scale: O200K, state: {}, window: 1000, countTokens });
const apply = (strategy, messages) => strategy(messages, contextOf(messages));
const hello = { messages: [system('S'), user('Hello'), assistant('OK.')] };
const SHOW = 'return [{"role": "user", "content": __import__("json").dumps(messages)}]';

describe("a Python function over OpenAI's messages", () => {
  const plain = toolTurns(2);
  const ours = plain.map((message) => ({ ...message, tag: 'preserve', attached: 7, mine: 1 }));

  it('sees none of our fields, and its other parameters keep their defaults', async () => {
    const strategy = await open(
      `def trim(messages, keep=3):\n messages = messages[:keep]\n ${SHOW}`,
    );
    expect(JSON.parse((await apply(strategy, ours))[0].content)).toEqual(plain.slice(0, 3));
  });

  it.each([
    'messages[1:]',
    '__import__("copy").deepcopy(messages[1:])',
    '[{**m, "name": "x", "content": [{"type": "text", "text": m["content"] or ""}]} for m in messages[1:]]',
  ])('leaves us our own messages under %s', async (output) => {
    const strategy = await open(`trim = lambda messages: ${output}`);
    const context = contextOf(ours);
    for (const _call of [1, 2]) {
      const places = (await strategy(ours, context)).map((message) => ours.indexOf(message));
      expect(places).toEqual([...ours.keys()].slice(1));
    }
  });

  it('gives the same object for an edit that it makes again, wherever that now stands', async () => {
    const strategy = await open(
      'def trim(messages):\n return [{**m, "content": m["content"].upper()} for m in messages[-2:]]',
    );
    const context = contextOf([]);
    const messages = ['a', 'b', 'c'].map((text) => user(text));
    const first = await strategy(messages.slice(0, 2), context);
    const second = await strategy(messages, context);
    expect([first, second]).toEqual([
      [user('A'), user('B')],
      [user('B'), user('C')],
    ]);
    expect(second[0]).toBe(first[1]);
  });

  it('counts as the harness does', async () => {
    const strategy = await open(`def trim(messages, context):
 edited = [{**messages[0], "content": "other words"}, messages[1]]
 messages = [context.window] + [context.count_tokens(x) for x in ("a b c", messages, edited, [], messages)]
 ${SHOW}`);
    const all = countTokens(ours);
    const edited = countTokens([user('other words'), ours[1]]);
    const seen = JSON.parse((await apply(strategy, ours))[0].content);
    expect(seen).toEqual([1000, 3, all, edited, 0, all]);
  });

  it('has a state of its own for each session and probe', async () => {
    const strategy = await open(`def trim(messages, *, context=None):
 context.state.setdefault("log", []).append(messages[-1]["content"])
 return [{"role": "system", "content": "".join(context.state["log"])}, *messages]`);
    const probes = [probe('a', 'First?', ['S']), probe('b', 'Second?', ['S'])];
    for (const _session of [1, 2]) {
      const { cells } = await play(strategy, { ...hello, probes });
      const notes = [cells.a, cells.b].map(({ sent }) => sent[0].content);
      expect(notes).toEqual(['HelloFirst?', 'HelloSecond?']);
    }
  });

  it.each([
    ['', ''],
    ['async ', 'await '],
  ])("persists what it writes with the run's model: %sdef", async (async, wait) => {
    const strategy = await open(`${async}def trim(messages, context):
 if len(messages) >= 14:
  text = ${wait}context.model.complete(messages[1:5], max_tokens=77)
  messages[1:-2] = [{"role": "user", "content": text}]
 return messages
trim.persists = True`);
    const small = smallSession('small', { turns: 3, resultTokens: 40 });
    const model = scripted(() => 'Short');
    const { record, cells } = await play(strategy, small, { model });
    expect([record.status, record.summaries.length]).toEqual(['ok', 1]);
    expect(model.requests[0]).toMatchObject({
      maxTokens: 77,
      messages: small.messages.slice(1, 5),
    });
    expect(cells.port.sent[1]).toEqual(user('Short'));
  });

  it.each([
    ['messages.pop(0); return messages', 'error', 'or set trim.persists = True'],
    ['return messages, 3', 'invalid', 'message 0 of its output is ['],
    ['pass', 'invalid', 'it returned None'],
    ['return [{"role": "human", "content": "x"}]', 'invalid', 'has a wrong `role`'],
    ['context.count_tokens(None)', 'error', 'takes text or a list of messages (mine.py:2)'],
    ['context.count_tokens([3])', 'invalid', 'a message that it counted is 3'],
  ])('has its fault named: %s', async (body, status, cause) => {
    const { record } = await play(await open(`def trim(messages, context):\n ${body}`), hello);
    expect(record).toMatchObject({ status, fault: expect.stringContaining(cause) });
  });

  it.each([
    ['sliding_window', 'messages, n=2', 'system'],
    ['sliding_window', 'messages, context', 'user'],
    ['compact', 'messages, client', 'system'],
    ['compact', 'messages, context', 'user'],
    ['compact', 'messages', 'user'],
  ])("is the lab's only with the lab's arguments: %s(%s)", async (name, parameters, role) => {
    const strategy = await open(`def ${name}(${parameters}):\n ${SHOW}`, name);
    expect(JSON.parse((await apply(strategy, plain))[0].content)[0].role).toBe(role);
  });

  it('is refused before the run where it is not named, or cannot be called', async () => {
    const code = 'from os.path import join\ndef trim(messages, a, b): pass\ndef cut(m): pass';
    const { dir } = project({ 'mine.py': code });
    await expect(columnsOf(join(dir, 'mine.py'))).rejects.toThrow('in mine.py:trim or mine.py:cut');
    await expect(open(code, 'trin')).rejects.toThrow('Did you mean "trim"?');
    await expect(open(code)).rejects.toThrow('trim(messages, a, b) takes neither');
    await expect(open('x = 1')).rejects.toThrow('defines no strategy');
  });
});
