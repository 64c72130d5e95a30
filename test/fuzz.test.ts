import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { gzipSync, zstdCompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { InputError } from '../core/errors.ts';
import { seededRandom } from '../core/random.ts';
import { historyFault } from '../core/validity.ts';
import { checkDataset } from '../datasets/check/check.ts';
import { findCredentials, redactSessions } from '../datasets/check/credentials.ts';
import { writeDataset } from '../datasets/files/write.ts';
import { loadDataset } from '../datasets/load.ts';
import { blankSheet, readSheet } from '../reports/sheet.ts';
import { scratch } from './fixtures/datasets/scratch.ts';
import { smallSession } from './support/conversations.ts';
import { play, scripted } from './support/harness.ts';

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 60);
const { folder } = scratch();
const lines = (records) => records.map((record) => JSON.stringify(record)).join('\n');
const claude = (type, uuid, parentUuid, message) => ({
  type,
  uuid,
  parentUuid,
  sessionId: 's',
  timestamp: '2026-03-02T10:00:00Z',
  message: { role: type, ...message },
});
const usage = { input_tokens: 5, output_tokens: 2, cache_read_input_tokens: 9 };

const SAMPLES = {
  ...Object.fromEntries(
    ['datasets', 'benchmarks'].flatMap((name) => {
      const dir = join(import.meta.dirname, 'fixtures', name);
      const files = readdirSync(dir).filter((file) => /\.(jsonl?|yaml|csv)$/.test(file));
      return files.map((file) => [file, readFileSync(join(dir, file), 'utf8')]);
    }),
  ),
  'claude.jsonl': lines([
    claude('user', 'a', null, { content: 'List it.' }),
    claude('assistant', 'b', 'a', {
      id: 'm',
      model: 'claude',
      usage,
      content: [
        { type: 'thinking', thinking: 'Hm.', signature: 'x' },
        { type: 'tool_use', id: 't', name: 'ls', input: {} },
      ],
    }),
    claude('user', 'c', 'b', {
      content: [{ type: 'tool_result', tool_use_id: 't', content: 'a' }],
    }),
    { type: 'system', subtype: 'compact_boundary', uuid: 'd', logicalParentUuid: 'c' },
    claude('assistant', 'e', 'd', { id: 'n', usage, content: [{ type: 'text', text: 'Done.' }] }),
  ]),
  'mini.traj.json': JSON.stringify({
    trajectory_format: 'mini-swe-agent-1',
    messages: [
      { role: 'user', content: 'Fix it.' },
      {
        role: 'assistant',
        content: '```bash\nls\n```',
        extra: { response: { created: 1, usage: { prompt_tokens: 9, completion_tokens: 2 } } },
      },
      { role: 'user', content: '<returncode>0</returncode>' },
    ],
  }),
  'squad.json': JSON.stringify({
    data: [
      {
        title: 'T',
        paragraphs: [
          { context: 'It is 42.', qas: [{ id: 1, question: 'Which?', answers: [{ text: '42' }] }] },
        ],
      },
    ],
  }),
};

const ODD_VALUES = [
  null,
  true,
  0,
  -1,
  1.5,
  1e20,
  1e308,
  '',
  ' ',
  '__proto__',
  'constructor',
  '\ud800',
  'tool',
  [],
  [null],
  [[]],
  {},
  { toString: 1 },
  { type: null },
];
const ODD_TEXT = [
  '"',
  ',',
  ';',
  '\n',
  '\r',
  '{',
  ']',
  ': ',
  '*a',
  '&a ',
  '\\',
  '\0',
  '\t',
  '1e999',
  '---\n',
];

function mutateText(text, random) {
  const at = random.int(0, text.length);
  const [head, tail] = [text.slice(0, at), text.slice(at)];
  const edits = [
    head,
    head + tail.slice(random.int(1, 30)),
    head + random.pick(ODD_TEXT) + tail,
    head + text,
  ];
  return random.pick(edits);
}

function slotsOf(parent) {
  if (typeof parent !== 'object' || parent === null) return [];
  return Object.keys(parent).flatMap((key) => [{ parent, key }, ...slotsOf(parent[key])]);
}

/** Swaps or removes a few values, so that the file still parses and reaches its importer. */
function mutateValues(text, isLines, random) {
  const records = (isLines ? text.trim().split('\n') : [text]).map((line) => JSON.parse(line));
  const slots = slotsOf(records);
  for (let edits = random.int(1, 3); edits > 0; edits--) {
    const [{ parent, key }, other] = [random.pick(slots), random.pick(slots)];
    const choices = [undefined, other.parent[other.key], ...Array(3).fill(random.pick(ODD_VALUES))];
    parent[key] = structuredClone(random.pick(choices));
  }
  return lines(records);
}

async function survives(path, text, work) {
  writeFileSync(path, text);
  try {
    await work();
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw new Error(`Crashed on ${JSON.stringify(text)}`, { cause: error });
  }
}

test.each(Object.keys(SAMPLES))(
  'a damaged %s gives a dataset or an InputError',
  async (name) => {
    const random = seededRandom(name);
    const [path, type] = [join(folder, name), extname(name)];
    const work = async () => {
      const dataset = await loadDataset(path);
      const { sessions } = dataset;
      for (const { messages } of sessions.filter(({ corpus }) => !corpus))
        expect(historyFault(messages)).toBeFalsy();
      checkDataset(dataset);
      redactSessions(sessions, findCredentials(sessions));
      if (sessions.some(({ corpus }) => corpus)) return;
      const out = join(folder, 'out.jsonl');
      writeDataset(out, dataset);
      await expect(loadDataset(out, { plant: 0 })).resolves.toBeDefined();
    };
    expect(await survives(path, SAMPLES[name], work)).toBe(true);
    for (let round = 0; round < ROUNDS; round++) {
      const byValue = type.startsWith('.json') && round % 4 > 0;
      const text = byValue
        ? mutateValues(SAMPLES[name], type === '.jsonl', random)
        : mutateText(SAMPLES[name], random);
      await survives(path, text, work);
    }
  },
  120_000,
);

test.each([
  ['gz', gzipSync],
  ['zst', zstdCompressSync],
])('a damaged .%s archive gives a dataset or an InputError', async (type, pack) => {
  const [path, random] = [join(folder, `log.jsonl.${type}`), seededRandom(type)];
  const packed = Buffer.concat(SAMPLES['claude.jsonl'].split(/^/m).map((line) => pack(line)));
  const outcomes = new Set();
  for (let round = 0; round < ROUNDS; round++) {
    const bytes = Buffer.from(mutateText(packed.toString('latin1'), random), 'latin1');
    outcomes.add(await survives(path, bytes, () => loadDataset(path, { plant: 0 })));
  }
  expect(outcomes.size).toBe(2);
});

test('a damaged score sheet gives scores or an InputError', async () => {
  const session = smallSession();
  const { cells } = await play('full_history', session, { model: scripted(() => '9431') });
  const bundles = Object.values(cells);
  const sheet = blankSheet(bundles, () => session.messages).replace(/,9431,/g, ',9431,1');
  const [path, random] = [join(folder, 'sheet.csv'), seededRandom('sheet')];
  const outcomes = new Set();
  for (let round = 0; round < ROUNDS; round++) {
    outcomes.add(await survives(path, mutateText(sheet, random), () => readSheet(path, bundles)));
  }
  expect(outcomes.size).toBe(2);
});
