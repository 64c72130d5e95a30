import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { countText } from '../core/tokens.ts';
import { checkDataset } from '../datasets/check/check.ts';
import { loadDataset } from '../datasets/load.ts';
import { project, ROOT } from './support/project.ts';

it('the tutor dataset has its lessons, questions and sessions, and passes check', async () => {
  const dataset = await loadDataset('tutor');
  const { documents } = dataset.sessions[0].corpus;
  expect([documents.length, new Set(documents.map(({ collection }) => collection)).size]).toEqual([
    30, 3,
  ]);
  expect(countText(documents.map(({ text }) => text).join('\n'))).toBeGreaterThan(45_000);
  const probes = dataset.sessions.flatMap((session) => session.probes);
  const questions = probes.filter(({ type }) => type === 'question');
  expect([
    questions.length,
    new Set(questions.map(({ behavior }) => behavior)).size,
    probes.length - questions.length,
  ]).toEqual([60, 4, 64]);
  const turns = dataset.sessions
    .map(({ messages }) => messages.filter(({ role }) => role === 'user').length)
    .filter(Boolean);
  expect([turns.length, Math.min(...turns), Math.max(...turns)]).toEqual([16, 11, 36]);
  expect(checkDataset(dataset)).toEqual([]);
});

it('a live session runs through promptfoo, with a row a turn', async () => {
  const { promptfoo, csv } = project();
  const [{ id, messages }] = (await loadDataset('tutor')).sessions;
  const filters = [
    '--filter-metadata',
    `session=${id}`,
    '--filter-providers',
    'full_history|clear_tool_outputs',
  ];
  const { code, stdout } = await promptfoo([
    'eval',
    '--no-table',
    '-c',
    join(ROOT, 'suites/tutor.yaml'),
    ...filters,
  ]);
  expect([code, stdout]).toEqual([0, expect.stringContaining('Search is BM25')]);
  const turns = csv('runs/latest/turns.csv');
  expect(turns).toHaveLength(2 * messages.filter(({ role }) => role === 'user').length);
  expect(
    new Set(turns.map((turn) => [turn.calls, turn.tool_calls, Number(turn.cost_usd) > 0].join())),
  ).toEqual(new Set(['2,1,true']));
});

describe("a user's own corpus", () => {
  const files = {
    'd/docs/pumps.md': '# Pumps\n\nPrime the bilge pump for 47 seconds.',
    'd/docs/sails.txt': 'Reef the mainsail early.',
    'secret/x.md': 'x',
  };
  const question = {
    id: 'q',
    question: 'How long is the pump primed?',
    sources: ['pumps'],
    expect: [47],
  };

  it('is searched, and survives an import', async () => {
    const { cli, csv } = project({
      ...files,
      'd/d.json': { version: 1, corpus: './docs', questions: [question] },
    });
    await cli(['import', 'd/d.json', '--out', 'copy.jsonl']);
    expect((await cli(['run', 'copy.jsonl', '--presets', 'full_history'])).code).toBe(0);
    expect(csv('runs/latest/results.csv')).toMatchObject([
      {
        probe_type: 'question',
        retrieval_hit: '1',
        reciprocal_rank: '1',
        kept: '',
        fact_recall: '1',
      },
    ]);
  });

  it.each([
    [{ corpus: '../secret', questions: [question] }, "outside the dataset's folder"],
    [{ corpus: 'docs', questions: [{ ...question, sources: ['pump'] }] }, 'Did you mean "pumps"?'],
  ])('is refused in %j', async (given, message) => {
    await expect(
      loadDataset(join(project({ ...files, 'd/d.json': given }).dir, 'd/d.json')),
    ).rejects.toThrow(message);
  });
});
