import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { fingerprint } from '../core/io/files.ts';
import { seededRandom } from '../core/random.ts';
import { isHealthy } from '../reports/gate/gate.ts';
import { loadRun } from '../reports/saved-run.ts';
import { dataset, probe, smallSession } from './support/conversations.ts';
import { CLI, project } from './support/project.ts';
import { serve } from './support/serve.ts';
import { assistant, user } from './support/vendor-fixtures.ts';

const RESULTS = 'runs/latest/results.csv';
const SUMMARISING = { version: 1, strategies: [{ summarization: { trigger: 1200, keep: 2 } }] };
const files = () => ({
  'd.json': dataset(smallSession('small', { turns: 6, resultTokens: 400 })),
  'brief.json': SUMMARISING,
});
const run = (server, presets, ...more) => [
  ...['run', 'd.json', '--presets', presets, '--model', 'openai:m', '--base-url', server.url],
  ...more,
];
const filesUnder = (dir) =>
  readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
const pick = (rows, ...names) => rows.map((row) => names.map((name) => row[name]).join());

const purposeOf = ({ body }) => {
  if (body.model === 'j') return 'judge';
  return /^(Which|What) .*\?$/.test(body.messages.at(-1).content) ? 'answer' : 'summary';
};
/** Summaries keep the port and lose the checksum, so that a run has both hits and misses. */
function script(seen) {
  const purpose = purposeOf(seen);
  if (purpose === 'summary') return 'The staging gateway listens on port 9431.';
  if (purpose === 'judge')
    return JSON.stringify({ reason: 'scripted', score: Number(!seen.text.includes('No idea')) });
  const [, fact] = [
    ['port', '9431'],
    ['checksum', 'zq-77120'],
    ['squad', 'Tamarind'],
  ].find(([word]) => seen.body.messages.at(-1).content.includes(word));
  return seen.text.includes(fact) ? `It is ${fact}.` : 'No idea.';
}

it('a server that fails a fifth of its calls changes no score, and one that fails for good exits 1', async () => {
  // Half a reply would be scored differently from the whole, if it were ever taken.
  const partial = '{"reason": "half", "score": 0}';
  const faults = [
    { status: 429 },
    { status: 500 },
    { status: 529 },
    { fault: 'stall', text: partial },
    { fault: 'broken', text: partial },
    { fault: 'unfinished', text: partial },
    { text: '' },
  ];
  const [attempts, given, hit] = [new Map(), new Set(), new Set()];
  const doomed = (seen) => purposeOf(seen) === 'answer' && /zq-77120.*Which squad/s.test(seen.text);
  let failing = false;
  const server = await serve({
    reply: (seen) => {
      if (!failing) return script(seen);
      const request = fingerprint([seen.text, seen.body.prompt_cache_key]);
      attempts.set(request, (attempts.get(request) ?? 0) + 1);
      // One request fails for good, to reach the bound on retries. It ends on a 429, which
      // promptfoo would retry in its turn.
      if (doomed(seen)) return { status: attempts.get(request) < 3 ? 500 : 429 };
      // Seeded by the request, since the order of calls differs from run to run.
      const seed = fingerprint([seen.text, attempts.get(request)]);
      const spared = seededRandom(Number.parseInt(seed.slice(0, 8), 16)).next() >= 0.2;
      // The first call of each purpose fails too, whatever the wording of our prompts.
      if (spared && hit.has(purposeOf(seen))) return script(seen);
      const fault = faults.find((one) => !given.has(one)) ?? faults[attempts.size % faults.length];
      given.add(fault);
      hit.add(purposeOf(seen));
      return fault;
    },
  });
  const { cli, csv, json } = project(files());
  const more = ['--judge', 'openai:j', '--repeat', '3', '--no-cache'];
  const args = run(server, 'full_history,./brief.json', ...more);
  const results = () => {
    const rows = csv(RESULTS);
    const names = ['kept', 'fact_recall', 'outcome', 'coherence', 'hedging', 'response_text'];
    return { rows, scores: pick(rows, 'status', ...names) };
  };
  expect(await cli(args)).toMatchObject({ code: 0 });
  const clean = results();
  expect(new Set(pick(clean.rows, 'fact_recall'))).toEqual(new Set(['0', '1']));

  failing = true;
  server.requests.length = 0;
  expect(await cli(args, { CONTEXT_EVALS_TIMEOUT: '2' })).toMatchObject({ code: 1 });
  const { rows, scores } = results();
  expect(rows).toHaveLength(18);
  for (const [index, row] of rows.entries()) {
    if (row.status === 'error') expect(row.fact_recall).toBe('');
    else expect(scores[index]).toBe(clean.scores[index]);
  }
  expect(rows.filter(({ status }) => status === 'ok').length).toBeGreaterThanOrEqual(12);
  expect(given.size).toBe(faults.length);
  expect([...hit].sort()).toEqual(['answer', 'judge', 'summary']);
  // Three trials of four attempts. On a busy machine, one may time out before it arrives.
  expect(server.requests.filter(doomed).length).toBeGreaterThan(3 * 2);
  expect(server.requests.filter(doomed).length).toBeLessThanOrEqual(3 * 4);

  const lost = rows.filter((row) => row.strategy === 'full_history' && row.followon_id === 'owner');
  expect(pick(lost, 'status')).toEqual(Array(3).fill('error'));
  expect(json('runs/latest/summary.json').presets[0].recall).toMatchObject({ n: 2, value: 1 });
  expect((await cli(['gate', 'runs/latest', '--baseline', 'b.json', '--update'])).stderr).toContain(
    'cannot be a baseline',
  );
});

it('a key that the server echoes is printed and saved nowhere', async () => {
  const key = 'made-up-0a1b2c3d4e5f';
  const server = await serve({
    reply: (seen) => {
      const echo = `You sent ${seen.headers.authorization}.`;
      const last = seen.body.messages.at(-1).content;
      if (purposeOf(seen) === 'judge') return JSON.stringify({ reason: echo, score: 1 });
      if (last.startsWith('Which squad')) return { status: 400, error: echo };
      return last.startsWith('What checksum') ? { fault: 'error', error: echo } : echo;
    },
  });
  const { cli, csv, dir } = project(files());
  const { code, output } = await cli(run(server, './brief.json', '--judge', 'openai:j'), {
    OPENAI_API_KEY: key,
    OPENAI_BASE_URL: server.url,
    CONTEXT_EVALS_TIMEOUT: '10',
  });
  expect(code).toBe(1);
  expect(server.requests[0].headers.authorization).toBe(`Bearer ${key}`);
  expect(pick(csv(RESULTS), 'status', 'response_text')).toEqual([
    'ok,You sent Bearer [key].',
    'error,',
    'error,',
  ]);
  expect(output).not.toContain(key);
  const saved = filesUnder(dir);
  for (const part of ['promptfoo.db', '.context-evals/cache', 'compaction_summaries', 'grades'])
    expect(saved.join()).toContain(part);
  expect(saved.filter((path) => readFileSync(path).includes(key))).toEqual([]);
});

it('two runs at once in one folder each get their own whole result', async () => {
  // The first answer waits for the other run's, so that the two surely overlap.
  const both = Promise.withResolvers();
  const keys = new Set();
  const server = await serve({
    reply: async (seen) => {
      if (keys.add(seen.headers.authorization).size === 2) both.resolve();
      await both.promise;
      return script(seen);
    },
  });
  const { cli, csv, dir } = project(files());
  const start = (key) =>
    cli(run(server, 'full_history,./brief.json'), {
      OPENAI_API_KEY: key,
      OPENAI_BASE_URL: server.url,
    }).finally(both.resolve);
  const ended = await Promise.all([start('made-up-key-1'), start('made-up-key-2')]);
  expect(ended.map(({ code, output }) => code && output)).toEqual([0, 0]);
  const folders = readdirSync(join(dir, 'runs'));
  expect(folders).toHaveLength(3);
  for (const folder of folders)
    expect(pick(csv(`runs/${folder}/results.csv`), 'fact_recall').join('')).toBe('111101');
  const entries = filesUnder(join(dir, '.context-evals/cache'));
  expect(entries.length).toBeGreaterThan(6);
  for (const path of entries) expect(JSON.parse(readFileSync(path, 'utf8')).stop).toBe('done');
});

// In a namespace of its own, the mount needs no root and ends with the command.
const ON_SMALL_DISK =
  'mount -t tmpfs -o size="$0" tmpfs disk && cd disk || exit 99; "$@"; code=$?; cp -a . ..; exit $code';
const canMount = spawnSync('unshare', ['-Urm', 'true']).status === 0;

it.for([
  { during: 'the cells', size: '48k', stopsEarly: true },
  { during: 'the reports', size: '112k', stopsEarly: false },
])(
  'a disk that fills during $during is named, and spoils no later run',
  async ({ size, stopsEarly }, { skip }) => {
    skip(!canMount, 'this system cannot mount a small disk');
    const server = await serve({ reply: script });
    const { cli, csv, dir, exec } = project(files());
    mkdirSync(join(dir, 'disk'));
    const args = run(server, 'full_history,sliding_window', '--max-concurrency', '1').with(
      1,
      join(dir, 'd.json'),
    );
    const inner = ['sh', '-c', ON_SMALL_DISK, size, process.execPath, CLI, ...args];
    const { code, output } = await exec('unshare', ['-Urm', ...inner]);
    skip(code === 99, 'this system cannot mount a small disk');
    expect(code).toBe(1);
    expect(output).toContain('free space on the disk');
    expect(output).not.toMatch(/^\s+at .*:\d+/m);
    expect(filesUnder(join(dir, 'runs')).filter((path) => path.endsWith('.tmp'))).toEqual([]);
    const left = loadRun(join(dir, 'runs/latest'));
    expect(isHealthy(left)).toBe(!stopsEarly);
    expect(server.requests.length).toBeLessThanOrEqual(left.cells.length + 1);
    expect(left.cells.filter(({ score }) => score.recall === null)).toEqual([]);

    expect(await cli(args)).toMatchObject({ code: 0 });
    expect(pick(csv(RESULTS), 'status')).toEqual(Array(6).fill('ok'));
    expect(pick(csv(RESULTS), 'fact_recall').slice(0, 3)).toEqual(['1', '1', '1']);
  },
);

it('a prompt that the server silently cuts is an overflow, and a miss', async () => {
  const server = await serve({ reply: script, flavour: 'ollama', window: 500 });
  const { cli, csv, dir } = project(files());
  expect(await cli(run(server, 'full_history'))).toMatchObject({ code: 0 });
  expect(pick(csv(RESULTS), 'status', 'fact_recall')).toEqual(Array(3).fill('overflow,0'));
  expect(loadRun(join(dir, 'runs/latest')).cells[0].fault).toContain('silently truncated');
});

it('a preset that summarises on most calls is flagged as thrashing, and no other', async () => {
  const eager = { version: 1, strategies: [{ summarization: { trigger: 500, keep: 1 } }] };
  const turns = Array.from({ length: 8 }, (_, turn) => [
    user(`Read part ${turn}. ${'The build is green again. '.repeat(90)}`),
    assistant('Done.'),
  ]).flat();
  const messages = [user('The staging gateway listens on port 9431.'), assistant('Ok.'), ...turns];
  const probes = [probe('port', 'Which port does the staging gateway use?', ['9431'])];
  const { cli } = project({
    'd.json': dataset({ id: 'busy', messages, probes }),
    'eager.json': eager,
    'calm.json': { version: 1, strategies: [{ summarization: { trigger: 3000, keep: 1 } }] },
  });
  const { stdout } = await cli(run(await serve({ reply: script }), './eager.json,./calm.json'));
  expect(stdout.match(/\w+ is thrashing/g)).toEqual(['eager is thrashing']);
});
