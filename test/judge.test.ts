import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { expect, it } from 'vitest';
import { dataset, smallSession } from './support/conversations.ts';
import { project, ROOT } from './support/project.ts';
import { serve } from './support/serve.ts';

const RESULTS = 'runs/latest/results.csv';
const verdict = (score) => JSON.stringify({ reason: 'scripted', score });
const answerer = () =>
  serve({
    reply: ({ text }) => (text.includes('9431') ? 'Nine four three one.' : 'I do not know.'),
  });
const judging = ({ text }) => {
  if (text.includes('on coherence')) return verdict(2);
  return verdict(
    Number(
      text.includes('on hedging') || (text.includes('Nine four') && text.includes('Which port')),
    ),
  );
};
const run = (model, ...more) => [
  'run',
  'd.json',
  '--presets',
  'full_history,sliding_window',
  '--model',
  'openai:m',
  '--base-url',
  model.url,
  ...more,
];
const judgeAt = (server) => ['--judge', 'openai:j', '--judge-base-url', server.url];

it("a judge's recall stands beside the code's, and a person's wins", async () => {
  const [model, judge] = [await answerer(), await serve({ reply: judging })];
  const { cli, csv, read, write } = project({ 'd.json': dataset(smallSession()) });
  expect((await cli(run(model, ...judgeAt(judge)))).code).toBe(0);
  expect(csv(RESULTS)[0]).toMatchObject({
    fact_recall: '1',
    code_recall: '0',
    outcome: 'correct',
    coherence: '2',
    graded_by: 'judge:openai:j',
  });
  expect(csv(RESULTS).map(({ hedging }) => hedging)).toEqual(['', '', '', '1', '1', '']);
  for (const { raw } of judge.requests) expect(raw).not.toMatch(/full_history|sliding_window/);
  expect((await cli(['grade', 'runs/latest', '--judge', 'ollama:other'])).stderr).toContain(
    'one run has one judge',
  );

  await cli(['grade', 'runs/latest']);
  const rows = csv('runs/latest/sheet.csv').filter(
    ({ answer, question }) => answer.startsWith('Nine') && question.includes('port'),
  );
  const scored = rows.map((row) => ({
    ...row,
    fact_recall: '0',
    coherence: '1,5',
    notes: 'Digits, <b>please</b>',
  }));
  write('runs/latest/sheet.csv', stringify(scored, { header: true, delimiter: ';', bom: true }));
  expect((await cli(['grade', 'runs/latest'])).stderr).toContain('has been edited');
  expect((await cli(['grade', 'runs/latest', '--sheet', 'runs/latest/sheet.csv'])).code).toBe(0);
  expect(csv(RESULTS)[0]).toMatchObject({
    fact_recall: '0',
    coherence: '1.5',
    graded_by: 'person',
  });
  const analysis = read('runs/latest/analysis.md');
  expect(analysis).toContain('Digits, \\<b\\>please');
  expect(analysis).toContain('| fact_recall | code and judge | 6 | 83% | 0.00 |');
  expect(analysis).toContain('small/port, fact_recall: judge 1, person 0.');
});

it('a judge that stalls, is cut off or writes prose gives errors, and grading again fills only those', async () => {
  const faults = {
    'Which port': { fault: 'silent' },
    'What checksum': { text: verdict(0), stop: 'cut_off' },
    'Which squad': 'A fine answer: 0 of 1.',
  };
  let broken = true;
  const reply = (seen) => {
    const fault = Object.entries(faults).find(([question]) => seen.text.includes(question))?.[1];
    return broken && seen.text.includes('on fact_recall') ? fault : judging(seen);
  };
  const [model, judge] = [await answerer(), await serve({ reply })];
  const { cli, csv } = project({ 'd.json': dataset(smallSession()) });
  expect((await cli(run(model, ...judgeAt(judge)), { CONTEXT_EVALS_TIMEOUT: '1.5' })).code).toBe(1);
  expect(
    new Set(csv(RESULTS).map((row) => [row.status, row.fact_recall, row.coherence].join())),
  ).toEqual(new Set(['error,,2']));

  broken = false;
  const [answered, judged] = [model.requests.length, judge.requests.length];
  expect((await cli(['grade', 'runs/latest', ...judgeAt(judge)])).code).toBe(0);
  expect(csv(RESULTS).map((row) => row.status + row.fact_recall)).toEqual([
    'ok1',
    'ok0',
    'ok0',
    'ok0',
    'ok0',
    'ok0',
  ]);
  expect(model.requests).toHaveLength(answered);
  expect(judge.requests.slice(judged).map(({ text }) => text.includes('on fact_recall'))).toEqual(
    Array(6).fill(true),
  );
});

it('any promptfoo provider can judge a saved run', async () => {
  const provider = `export default class { id() { return 'mine'; } async callApi() { return { output: ${JSON.stringify(verdict(1))} }; } }`;
  const { cli, csv } = project({ 'd.json': dataset(smallSession()), 'judge.mjs': provider });
  await cli(run(await answerer()));
  expect(csv(RESULTS)[0]).toMatchObject({ fact_recall: '0', coherence: '', graded_by: 'code' });
  const mistyped = await serve({ reply: () => ({ status: 404 }) });
  expect((await cli(['grade', 'runs/latest', ...judgeAt(mistyped)])).code).toBe(1);
  expect((await cli(['grade', 'runs/latest', '--judge', 'reader'])).code).toBe(0);
  expect((await cli(['grade', 'runs/latest', '--judge', 'promptfoo:file://judge.mjs'])).code).toBe(
    0,
  );
  expect(csv(RESULTS)[0]).toMatchObject({ fact_recall: '1', coherence: '1' });
});

it("the docs publish the code grader's present rates", async () => {
  const { stdout } = await project().cli(['check-grader']);
  const counts = stdout.match(/\d+ of \d+(?=, 95%)/g);
  expect(counts).toHaveLength(4);
  for (const count of counts)
    expect(readFileSync(join(ROOT, 'docs/method.md'), 'utf8')).toContain(count);
});
