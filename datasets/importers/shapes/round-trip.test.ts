import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../core/errors.ts';
import { textOf } from '../../../core/message.ts';
import { historyFault } from '../../../core/validity.ts';
import {
  asChat,
  conversations,
  THOUGHT,
  WRITERS,
} from '../../../test/fixtures/datasets/shape-writers.ts';
import { loadDataset } from '../../load.ts';
import { createLog } from '../importer.ts';
import { importTranscript } from '../index.ts';
import { readRequest, readResponse } from './bodies.ts';

const saved = (value) => JSON.parse(JSON.stringify(value));
const read = (value) => importTranscript({ path: 'chat.json', value, placeOf: String }).sessions;

/** For the shapes that keep no ids: each becomes the place of its call. */
function renumbered(messages) {
  let ids = [];
  return messages.map(({ tool_calls, tool_call_id, ...message }) => {
    if (tool_calls) ids = tool_calls.map(({ id }) => id);
    return {
      ...message,
      calls: tool_calls?.map((call) => call.function),
      answers: ids.indexOf(tool_call_id),
    };
  });
}

/** Every place in a value, as its holder and its key. */
const placesIn = (value) =>
  Object.entries(typeof value === 'object' ? (value ?? {}) : {}).flatMap(([key, inner]) => [
    [value, key],
    ...placesIn(inner),
  ]);

const JUNK = [
  undefined,
  null,
  '',
  'constructor',
  '{"a":',
  0,
  -1,
  true,
  [],
  {},
  [[]],
  [null],
  { toString: 1 },
];

describe.each(Object.entries(WRITERS))('%s', (name, write) => {
  test('a conversation comes back as it was written', async () => {
    const comparable = /Gemini|ShareGPT/.test(name) ? renumbered : (messages) => messages;
    const property = fc.asyncProperty(conversations, async (chat) => {
      const sessions = read(saved(await write(chat)));
      // A ShareGPT turn is text or calls.
      const expected = asChat(chat).map((message) =>
        name === 'ShareGPT' && message.tool_calls ? { ...message, content: null } : message,
      );
      expect(sessions).toHaveLength(1);
      const messages = sessions[0].messages.map(({ opaque: _, ...message }) => message);
      expect(comparable(messages)).toEqual(comparable(expected));
      expect(messages.map(textOf).join()).not.toContain(THOUGHT);
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test('a damaged one gives a valid history or an error that says why', async () => {
    const chats = await fc.sample(conversations, { seed: 2, numRuns: 5 });
    const files = await Promise.all(chats.map(write));
    const edits = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.noBias(fc.nat())), {
      minLength: 1,
      maxLength: 4,
    });
    const property = fc.property(fc.constantFrom(...files), edits, (file, changes) => {
      const value = saved(file);
      const places = placesIn(value);
      for (const [where, what] of changes) {
        const [holder, key] = places[where % places.length];
        const [other, otherKey] = places[what % places.length];
        holder[key] = structuredClone(what % 3 ? JUNK[what % JUNK.length] : other[otherKey]);
      }
      const damaged = saved(value);
      for (const use of [
        () => read(damaged).map(({ messages }) => expect(historyFault(messages)).toBeUndefined()),
        () => readRequest(damaged, [], createLog(String)),
        () => readResponse(damaged, [], createLog(String)),
      ]) {
        try {
          use();
        } catch (error) {
          if (!(error instanceof InputError)) throw error;
        }
      }
    });
    fc.assert(property, { seed: 3, numRuns: 100 });
  });
});

const SHARED = join(process.env.CONTEXT_EVALS_TEST_DATA ?? '', '..');
const hasFiles = process.env.CONTEXT_EVALS_TEST_DATA && existsSync(join(SHARED, 'cases'));

describe.skipIf(!hasFiles)('public files (skipped without CONTEXT_EVALS_TEST_DATA)', () => {
  const load = async (path) => (await loadDataset(join(SHARED, path), { plant: 0 })).sessions;
  const WHOLE = [
    'You are a deploy bot.',
    'Which port is staging on?',
    'cfg {"env":"staging"}',
    'staging port=9431',
    'Staging is on 9431.',
    'Thanks, deploy it.',
    'Deployed.',
  ];

  test.each([
    ...['aisdk-model', 'aisdk-ui', 'aisdk-ui-v4', 'responses-items'].map((name) => [
      name,
      WHOLE.slice(1),
    ]),
    ...['gemini', 'langchain-stored', 'langgraph-state', 'otel-messages', 'responses-request'].map(
      (name) => [name, WHOLE],
    ),
    ['bedrock', WHOLE.slice(0, 5)],
    ['sharegpt', WHOLE.toSpliced(2, 2)],
  ])('%s is one session', async (name, texts) => {
    const sessions = await load(`cases/traces/${name}.json`);
    expect(sessions.map(({ messages }) => messages.map(textOf))).toEqual([texts]);
  });

  test.each([
    ['ai-sdk/prompt.modelmessages', 'uatat', 0],
    ['gemini-contents/history-replay.request', 'suatatatauat', 3],
    ['gemini-contents/parallel-tool-calls.request', 'uattau', 1],
    ['langchain/sql-agent.lc', 'suatatat', 0],
    ['langchain/sql-agent.model_dump', 'uatatata', 0],
    ['openai-responses/native-tool-search.request', 'suattatat', 3],
    ['openai-responses/parallel-tool-calls.request', 'uattau', 1],
    ['sharegpt/glaive_toolcall_20', 'uatauatauata', 2],
  ])('%s has every message, result and tool', async (name, roles, tools) => {
    const sessions = await load(`logs/${name}.json`);
    expect(sessions[0].messages.map(({ role }) => role[0]).join('')).toBe(roles);
    expect(sessions[0].tools).toHaveLength(tools);
    expect(JSON.stringify(sessions)).not.toContain('No result was recorded');
  });
});
