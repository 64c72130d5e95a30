import { join } from 'node:path';
import { trimMessages } from '@langchain/core/messages';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { InputError } from '../../core/errors.ts';
import { countMessages } from '../../core/tokens.ts';
import { filler, probe, smallSession } from '../../test/support/conversations.ts';
import { play, scripted } from '../../test/support/harness.ts';
import { assistant, call, result, system, user } from '../../test/support/vendor-fixtures.ts';
import { loadPreset } from '../load-preset.ts';
import { fromAiSdk, toAiSdk } from './ai-sdk-messages.ts';
import { preparingSteps } from './ai-sdk-step.ts';
import { asLangChain } from './langchain-messages.ts';
import { langchainTrim } from './langchain-trim.ts';
import { loadLibrary } from './library.ts';
import { restore } from './restore.ts';

const text = fc.constantFrom('Ok.', '{{ env.HOME }} $& {#', ' 上下文\r\n');
const json = fc.constantFrom('{}', '{ "a": [1.0, "b"] }', 'not JSON');
const calls = fc.array(fc.tuple(fc.constantFrom('a', 'b'), json, fc.oneof(text, fc.constant(''))), {
  minLength: 1,
  maxLength: 3,
});
const step = fc.oneof(
  fc.tuple(fc.constantFrom(system, user, assistant), text).map(([make, said]) => [make(said)]),
  fc
    .tuple(fc.option(text), calls)
    .map(([said, made]) => [
      assistant(said, ...made.map(([id, given]) => call(id, 'look', given))),
      ...made.map(([id, , output]) => result(id, output)),
    ]),
);

it('converts to each library and back to the same objects, also through copies', () => {
  const property = fc.property(fc.array(step, { maxLength: 12 }), (steps) => {
    const messages = steps.flat().map((message) => Object.freeze({ ...message, tag: 'preserve' }));
    const { list, back } = asLangChain(messages);
    const strangers = asLangChain([]).back(list);
    const cloned = fromAiSdk(structuredClone(toAiSdk(messages)));
    for (const again of [back(list), restore(strangers, messages), restore(cloned, messages)])
      expect(again.map((message) => messages.indexOf(message))).toEqual([...messages.keys()]);
  });
  fc.assert(property, { seed: 4, numRuns: 100 });
});

it('gives what trimMessages gives for the whole list', async () => {
  const settings = fc.record(
    {
      maxTokens: fc.integer({ min: 1, max: 150 }),
      includeSystem: fc.boolean(),
      allowPartial: fc.boolean(),
      startOn: fc.constantFrom('human', ['human', 'ai']),
      endOn: fc.constantFrom('human', 'tool'),
    },
    { requiredKeys: ['maxTokens'] },
  );
  const steps = fc.array(step, { minLength: 1, maxLength: 20, size: 'max' });
  const property = fc.asyncProperty(steps, settings, async (parts, given) => {
    const messages = parts.flat();
    const { list, back } = asLangChain(messages);
    const tokenCounter = (part) => countMessages(back(part));
    const whole = await trimMessages(list, { ...given, tokenCounter });
    const ours = await langchainTrim(given)(messages, { countTokens: countMessages });
    expect(ours).toEqual(back(whole.filter(Boolean)));
  });
  await fc.assert(property, { seed: 4, numRuns: 500 });
});

it('catches trimMessages orphaning a tool result on its defaults', async () => {
  const messages = [
    system('Be exact.'),
    user('Write the notes.'),
    assistant(null, call('w', 'write', JSON.stringify({ text: filler(300) }))),
    result('w', 'Written.'),
    assistant('Done.'),
  ];
  const session = { messages, probes: [probe('p', 'What next?', ['unsaid'])] };
  const { record, cells } = await play([{ langchain_trim: { maxTokens: 200 } }], session);
  expect([record.status, cells.p.status]).toEqual(['invalid', 'invalid']);
  expect(record.fault).toContain('at call 2: tool result "w" does not follow a call');
});

it('lets trimMessages drop the system prompt unless told to include it', async () => {
  const settings = { maxTokens: 3000, startOn: 'human' };
  const session = smallSession();
  const bare = await play([{ langchain_trim: settings }], session);
  expect(bare.record.warnings).toEqual(['langchain_trim dropped the system prompt.']);
  const { cells } = await play([{ langchain_trim: { ...settings, includeSystem: true } }], session);
  expect(cells.port.request.slice(0, -1).every(Number.isInteger)).toBe(true);
  expect(cells.port.sent[0]).toBe(session.messages[0]);
  expect([cells.port.kept, cells.owner.kept]).toEqual([false, true]);
});

const summarising = (more) => [
  { langchain_summarization: { trigger: { tokens: 9000 }, keep: { messages: 4 }, ...more } },
];

it("blames LangChain's limit of 4,000 tokens for what its summariser never saw", async () => {
  const causeUnder = async (settings) => {
    const model = scripted(() => 'Notes.');
    return (await play(summarising(settings), smallSession(), { model })).cells.port.loss.cause;
  };
  expect(await causeUnder({})).toBe('not_shown');
  expect(await causeUnder({ tokenCountMethod: 'model' })).toBe('not_shown');
  expect(await causeUnder({ trimTokensToSummarize: 50_000 })).toBe('not_summarised');
});

it('reports a failed summary, which LangChain would turn into the summary', async () => {
  const model = scripted(() => Promise.reject(new Error('no credit')));
  const { record } = await play(summarising(), smallSession(), { model });
  expect(record).toMatchObject({ status: 'error', fault: expect.stringContaining('no credit') });
});

it('measures a prepareStep that edits in place, and leaves our messages alone', async () => {
  const strategy = preparingSteps(({ messages }) => {
    for (const { role, content } of messages.slice(0, -1))
      if (role === 'tool') content[0].output.value = 'gone';
  });
  const session = smallSession();
  const { cells } = await play(strategy, session);
  expect([cells.checksum.kept, cells.port.kept]).toEqual([false, true]);
  expect(session).toEqual(smallSession());
  // Probes go their own ways from one snapshot.
  expect(cells.owner.sent.slice(0, -1)).toEqual(cells.port.sent.slice(0, -1));
});

it('gives the install command for a missing library', async () => {
  const name = 'not-installed-anywhere';
  const missing = () =>
    Promise.reject(Object.assign(new Error(name), { code: 'ERR_MODULE_NOT_FOUND' }));
  const error = await loadLibrary(missing, name).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(`npm install ${name}`);
});

it.each([
  [{ ai_sdk_prepare_step: {} }, '`module` is missing'],
  [{ ai_sdk_prepare_step: { module: 'absent.ts' } }, 'absent.ts cannot be loaded'],
  [{ ai_sdk_prepare_step: { module: join(import.meta.dirname, 'restore.ts') } }, 'exports no'],
  [{ ai_sdk_prune: { toolCalls: 'before-last-two-messages' } }, 'toolCalls cannot be'],
  [{ langchain_context_editing: { keep: { tokens: 1, messages: 1 } } }, 'Give one of'],
  [{ langchain_trim: { max_tokens: 9 } }, 'Did you mean "maxTokens"?'],
])('refuses %j', async (spec, message) => {
  await expect(loadPreset({ strategies: [spec] })).rejects.toThrow(message);
});
