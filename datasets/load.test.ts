import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { InputError } from '../core/errors.ts';
import { fixture, scratch } from '../test/fixtures/datasets/scratch.ts';
import { loadDataset } from './load.ts';

const { folder, save } = scratch();
const STAGING = readFileSync(fixture('staging.yaml'), 'utf8');
const SESSION = { id: 's', messages: [{ role: 'user', content: 'Take 1.10.' }], probes: [] };
const LINE = JSON.stringify(SESSION);

async function refusal(name, content) {
  const error = await loadDataset(save(name, content)).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  return error.message;
}

test('fills in defaults and keeps the spelling of numbers', async () => {
  const { sessions, notes } = await loadDataset('staging.yaml', { baseDir: fixture('') });
  expect(notes).toEqual([]);
  expect(sessions[0].probes).toMatchObject([
    {
      expect: [['9431'], ['TLS', 'HTTPS']],
      stale: ['8117'],
      evidence: [5],
      after: 6,
      inferred: false,
    },
    { expect: [['1.10'], ['007']], stale: [], evidence: [3], after: 4 },
  ]);
  expect(sessions[0].messages[1]).toMatchObject({ tag: 'preserve', at: '2026-03-02T10:00:00Z' });
  expect(sessions[0].messages[2].tool_calls[0].function.arguments).toBe('{"service":"web"}');
});

test('reads JSON Lines with a header, and the same probe id in two sessions', async () => {
  const line = LINE.replace('[]', '[{"id":1,"question":"Which?","expect":1.10}]');
  const text = `{"version":1}\r\n${line}\r\n\r\n${line.replace('"s"', '"t"')}`;
  const { sessions } = await loadDataset(save('a.jsonl', text));
  const probe = { id: '1', type: 'fact_recall', expect: [['1.10']], evidence: [0] };
  expect(sessions).toMatchObject([
    { id: 's', probes: [probe] },
    { id: 't', probes: [probe] },
  ]);
});

test.each([
  ['version: 1', 'version: 2', /:1 .*newer.*\nUpgrade/],
  ['version: 1', 'corpus: ./docs', /docs +no such folder/],
  ['version: 1', 'questions: [{ id: q }]', /:1 .*question "q", question is missing/],
  ['sessions:', 'sesions:', /:2 .*unknown key "sesions"\.\nDid you mean "sessions"/],
  ['question: Where', 'qestion: Where', /:17 .*\nDid you mean "question"/],
  ['fact_update', 'fact_updat', /:16 .*\nDid you mean "fact_update"/],
  ['Understood.', 'Yes, understood.', /:13 .*\n.*quote text that holds a comma/],
  ['Understood.', '!important news', /:13 .*not valid YAML/],
  ['Understood.', '*bold*', /:13 .*not valid YAML/],
  ['03-02T', '02-30T', /:6 .*messages\[1\]\.at cannot be/],
  ['id: release', 'id: port', /:20 .*an earlier probe has this id/],
  ['after: 4', 'after: 7', /:24 .*past the last message\.\n.*0 to 6/],
  ['after: 4', 'after: -1', /:24 .*cannot be -1/],
  ['after: 4', 'after: 2', /:24 .*between a tool call and its results\.\nUse `after: 3`/],
  ['after: 4', 'evidence: [7]', /:24 .*evidence 7 is past/],
  ['after: 4', 'after: 4\n        evidence: [5]', /:25 .*later than `after: 4`/],
  ['after: 4', 'inferred: true', /:20 .*needs `evidence`/],
  ['expect: [1.10, 007]', 'expect:', /:20 .*no `expect`/],
  ['expect: [1.10, 007]', 'expect: [" "]', /:23 .*\nGive it some text/],
  ['tool_fact', 'unanswerable', /:23 .*unanswerable, yet has `expect`/],
  ['tool_call_id: c1', 'tool_call_id: c2', /:10 .*message 3: tool result "c2"/],
])('refuses %s changed to %s', async (from, to, message) => {
  expect(await refusal('bad.yaml', STAGING.replace(from, to))).toMatch(message);
});

test.each([
  ['a.jsonl', `${LINE}\n${LINE}\n`, /a\.jsonl:2 .*two sessions have the id "s"/],
  ['a.jsonl', `${LINE}\n${LINE.slice(0, 30)}`, /:2 .*cut off/],
  ['a.jsonl', `${LINE}\n{oops}\n${LINE}`, /:2 .*not valid JSON/],
  ['a.jsonl', `${LINE}\n{"id":"q","question":"Why?","sources":"a"}`, /:2 .*no document/],
  ['a.jsonl', LINE.replace('probes', 'probe'), /Did you mean "probes"/],
  ['a.json', '{\n"sessions": [\n1,\n]\n}', /:4 .*not valid JSON/],
  ['a.json', '{\n"sessions": [\n', /:2 .*stops in the middle/],
  ['a.json', { sessions: [{ ...SESSION, messages: [{ content: 'x' }] }] }, /:6 .*role is missing/],
  ['a.json', { version: 1, sessions: [] }, /no sessions/],
  ['a.yaml', `\`\`\`yaml\n${STAGING}\`\`\``, /Markdown code fence/],
  ['a.json', [{ question: 'Why?', haystack: [SESSION.messages] }], /neither `sessions`/],
  ['a.txt', 'Just some notes.', /neither `sessions` nor a list of messages/],
])('refuses bad file %#', async (name, content, message) => {
  expect(await refusal(name, content)).toMatch(message);
});

test('suggests a bundled name', async () => {
  await expect(loadDataset('sesions', { baseDir: folder })).rejects.toThrow(/mean "sessions"/);
});

test('plants only in sessions without probes, and says so', async () => {
  const path = save('mixed.yaml', `${STAGING}  - ${LINE}\n`);
  const counts = async (plant) =>
    (await loadDataset(path, { plant })).sessions.map(({ probes }) => probes.length);
  expect([await counts(undefined), await counts(0), await counts(9)]).toEqual([
    [2, 1],
    [2, 0],
    [2, 9],
  ]);
  expect((await loadDataset(path)).notes).toEqual([expect.stringMatching(/1 probe in 1 session/)]);
  await expect(counts(1.5)).rejects.toThrow(InputError);
});
