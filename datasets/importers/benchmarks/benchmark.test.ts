import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { testsMemory } from '../../../core/dataset.ts';
import { play } from '../../../test/support/harness.ts';
import { checkDataset } from '../../check/check.ts';
import { writeDataset } from '../../files/write.ts';
import { loadDataset } from '../../load.ts';

const folder = mkdtempSync(join(tmpdir(), 'benchmarks-'));
afterAll(() => rmSync(folder, { recursive: true }));
const fixture = (name) => join(import.meta.dirname, '../../../test/fixtures/benchmarks', name);
const load = (name, text) => {
  writeFileSync(join(folder, name), text);
  return loadDataset(join(folder, name));
};

async function expectSound(dataset) {
  expect(checkDataset(dataset).filter(({ severity }) => severity === 'error')).toEqual([]);
  writeDataset(join(folder, 'out.json'), dataset);
  expect((await loadDataset(join(folder, 'out.json'))).sessions).toEqual(dataset.sessions);
}

test.each(['locomo.json', 'longmemeval.json'])('%s is sound, and leaks no label', async (name) => {
  const dataset = await loadDataset(fixture(name));
  await expectSound(dataset);
  expect(dataset.notes.join('\n')).toContain('--judge');
  for (const session of dataset.sessions) {
    expect(JSON.stringify([session.id, session.messages])).not.toMatch(
      /LABEL|answer_|_answer|_abs/,
    );
    for (const [preset, kept] of Object.entries({ full_history: true, no_history: false })) {
      const { cells } = await play(preset, session);
      for (const probe of session.probes)
        expect(cells[probe.id].kept).toBe(testsMemory(probe) ? kept : null);
    }
  }
});

describe('LoCoMo', () => {
  test('orders sessions by number, and shows dates, speakers and captions', async () => {
    const { sessions } = await loadDataset(fixture('locomo.json'));
    expect(sessions[0].messages.slice(2, 4)).toEqual([
      {
        role: 'assistant',
        at: '2023-05-18T13:47:00Z',
        content: '[1:47 pm on 18 May, 2023] Olu:\nI took up pottery.\n[Image: a green teapot]',
      },
      {
        role: 'assistant',
        at: '2024-03-02T00:05:00Z',
        content: '[12:05 am on 2 March, 2024] Olu:\nI sold 14 bowls yesterday.',
      },
    ]);
  });

  test('takes an answer as quoted only where finding it proves the evidence', async () => {
    const { sessions, notes } = await loadDataset(fixture('locomo.json'));
    expect(
      sessions[0].probes.map((p) => [p.id, p.type, p.expect.flat(), p.evidence, p.inferred]),
    ).toEqual([
      ['q1-single-hop', 'fact_recall', ['Quillon'], [1], false],
      ['q2-temporal', 'fact_recall', ['1 March 2024'], [3], true],
      ['q3-single-hop', 'fact_recall', ['pottery'], [2], true],
      ['q4-single-hop', 'fact_recall', ['14'], [3], true],
      ['q5-multi-hop', 'fact_recall', ['fencing'], [1, 4], true],
      ['q6-adversarial', 'unanswerable', [], [], false],
      ['q7-adversarial', 'entity', ['No'], [1, 2], true],
    ]);
    expect(notes).toEqual(
      expect.arrayContaining([
        'Dates with no session skipped: 1.',
        'Evidence ids that match no turn skipped: 1.',
        'Questions with no usable evidence left out: 1 (chat-1/q8-inference).',
        'Questions that hold their own answer left out: 1 (chat-1/q9-inference).',
      ]),
    );
  });
});

test('a LoCoMo answer with a look-alike is inferred, and only then is that no error', async () => {
  const session_1 = ['Quillon', 'Brack'].map((name, index) => ({
    speaker: 'Ines',
    dia_id: `D1:${index + 1}`,
    text: `The new ferret is named ${name}.`,
  }));
  const qa = [
    { question: 'What was the first new ferret named?', answer: 'Quillon', evidence: ['D1:1'] },
  ];
  const conversation = { speaker_a: 'Ines', speaker_b: 'Olu', session_1 };
  const dataset = await load('twins.json', JSON.stringify({ conversation, qa }));
  expect(checkDataset(dataset)).toMatchObject([{ severity: 'warning' }]);
  dataset.sessions[0].probes[0].inferred = false;
  expect(checkDataset(dataset)).toMatchObject([{ severity: 'error' }]);
});

describe('LongMemEval', () => {
  test('puts sessions in date order, and follows the evidence there', async () => {
    const { sessions } = await loadDataset(fixture('longmemeval.json'));
    const [system, , old, update] = sessions[0].messages;
    expect(system.content).toContain('2023/06/25 (Sun) 13:22');
    expect(old).toEqual({
      role: 'user',
      at: '2023-04-23T08:57:00Z',
      content: '[2023/04/23 (Sun) 08:57]\nI keep four hives.',
    });
    expect(update.content).toContain('two hives');
    expect(sessions.flatMap(({ probes }) => probes)).toMatchObject([
      { id: 'k1', expect: [['6']], evidence: [2, 3], inferred: true },
      { id: 'k2_abs', type: 'unanswerable', expect: [] },
      { id: 'k3', type: 'preference', evidence: [1, 2], inferred: true },
    ]);
  });

  test('refuses lists that are out of step', async () => {
    const [first] = JSON.parse(readFileSync(fixture('longmemeval.json'), 'utf8'));
    const text = JSON.stringify({ ...first, haystack_dates: [] });
    await expect(load('short.json', text)).rejects.toThrow(
      /"haystack_dates" does not have one entry/,
    );
  });
});

describe('Q&A pairs in CSV', () => {
  const probesOf = ({ sessions }) => sessions.flatMap(({ probes }) => probes);

  test('become single-turn questions', async () => {
    const dataset = await loadDataset(fixture('pairs.csv'));
    expect(probesOf(dataset)).toMatchObject([
      {
        id: 'port',
        type: 'question',
        expect: [['8117']],
        keyPoints: ['names the port', 'says staging'],
        behavior: 'general',
      },
      { id: 'cafe', expect: [['Floor 2, at nine']] },
      { id: 'build', expect: [['v1.10']] },
    ]);
    await expectSound(dataset);
  });

  test('are found under a title, by other names, in a file of any name', async () => {
    const dataset = await load(
      'sheet.txt',
      'Quiz\r\n\r\nQuery;Response;Ground Truth\r\nWhich?;wrong;007\r\n',
    );
    expect(probesOf(dataset)).toMatchObject([{ id: 'q1', question: 'Which?', expect: [['007']] }]);
    expect(dataset.notes).toContain('Columns left out: response.');
  });

  test('use their sources once the documents are beside them', async () => {
    const text = 'question,answer,sources\nWhich port?,8117,ports\n';
    expect((await load('cited.csv', text)).notes.join('\n')).toMatch(/left out: 1.*"cited-corpus"/);
    mkdirSync(join(folder, 'cited-corpus'));
    writeFileSync(join(folder, 'cited-corpus/ports.md'), 'Staging uses 8117.');
    expect(probesOf(await load('cited.csv', text))[0].sources).toEqual(['ports']);
  });

  test.each([
    ['Which?,8117\n', /no row near the top names/],
    ['question,answer\n', /only a header/],
    ['question,answer\n,8117\n', /row 2.*question is missing/],
    ['id,question,answer\n1,a,b\n1,c,d\n', /row 3.*two rows have the id "1"/],
    ['question,answer,expected\na,b,c\n', /"answer" and "expected" could both/],
  ])('refuse %j', (text, message) => expect(load('bad.csv', text)).rejects.toThrow(message));
});

const data = process.env.CONTEXT_EVALS_TEST_DATA;
describe.skipIf(!data)('the public files (skipped without CONTEXT_EVALS_TEST_DATA)', () => {
  test.each([
    ['locomo/locomo5.json', 2960, 1015],
    ['longmemeval/longmemeval_s_sample.json', 1420, 3],
  ])('%s', { timeout: 120_000 }, async (name, turns, probes) => {
    const dataset = await loadDataset(join(data, name));
    const messages = dataset.sessions.flatMap((session) => session.messages);
    expect(messages.filter(({ at }) => at)).toHaveLength(turns);
    expect(dataset.sessions.flatMap((session) => session.probes)).toHaveLength(probes);
    await expectSound(dataset);
  });
});
