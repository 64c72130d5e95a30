import { existsSync, mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import {
  claudeLog,
  codexLog,
  geminiLog,
  minute,
  openCodeMessages,
  piLog,
} from './support/agent-logs.ts';
import { project } from './support/project.ts';

const VARIABLES =
  'CLAUDE_CONFIG_DIR CODEX_HOME PI_CODING_AGENT_DIR PI_CODING_AGENT_SESSION_DIR XDG_DATA_HOME XDG_CONFIG_HOME OPENCODE_DB GEMINI_CLI_HOME';

/** A project whose `home` folder is the only home that the audit can see. */
function home(files = {}) {
  const made = project(files);
  const HOME = join(made.dir, 'home');
  const unset = Object.fromEntries(VARIABLES.split(' ').map((name) => [name, '']));
  const audit = async (args = [], env = {}) => {
    const run = await made.cli(['audit', ...args], {
      ...unset,
      HOME,
      USERPROFILE: HOME,
      TZ: 'UTC',
      ...env,
    });
    return { ...run, ...(run.code === 0 && made.json('runs/audit/audit.json')) };
  };
  return { ...made, audit };
}

const sum = (values) => values.reduce((a, b) => a + b, 0);
const byId = (sessions, pick) => Object.fromEntries(sessions.map((one) => [one.id, pick(one)]));
const short = (id = 'one', usage = { input: 100 }) =>
  claudeLog(id).user(0, 'Hello.').reply(0, usage);

/** A large read, a pause that outlasts the cache, and a compaction. */
const working = (id = 'work') =>
  claudeLog(id)
    .user(0, 'Fix the checkout.')
    .reply(0, {
      write: 10_000,
      tool: { id: 't1', name: 'Read', input: { file_path: 'cart_rules.ts' } },
    })
    .result(1, 't1', 'word '.repeat(16_000))
    .reply(1, { read: 10_000, write: 20_010 })
    .user(2, 'Go on.')
    .reply(2, { read: 30_010, write: 90 })
    .user(30, 'I am back.')
    .reply(30, { write: 30_200 })
    .compact(31, 'We fixed the checkout.')
    .user(31, 'Now the tests.')
    .reply(31, { read: 9000, write: 2000 });

test('splits the recorded cost into six parts, and names the costly result and the break', async () => {
  const { audit, read } = home({ 'work.jsonl': working().text() });
  const { totals, parts, results, tools, breaks, sessions, by_project, stdout } = await audit([
    'work.jsonl',
  ]);
  expect(totals).toMatchObject({
    calls: 5,
    input_tokens: 0,
    cache_write_tokens: 62_300,
    cache_read_tokens: 49_010,
    output_tokens: 50,
  });
  expect(parts).toEqual({
    cache_read: expect.closeTo(49_010 * 0.3e-6, 9),
    new_input: expect.closeTo(30_200 * 3.75e-6, 9),
    rewrite_after_pause: expect.closeTo(30_100 * 3.75e-6, 9),
    rewrite_after_compaction: expect.closeTo(2000 * 3.75e-6, 9),
    other_rewrite: 0,
    output: expect.closeTo(50 * 15e-6, 9),
  });
  expect(sum(Object.values(parts))).toBeCloseTo(totals.cost_usd, 9);
  // Written, read, written again after the pause, and gone with the compaction.
  const cost_usd = expect.closeTo(20_000 * (3.75e-6 + 0.3e-6 + 3.75e-6), 4);
  expect(results).toMatchObject([
    { tool: 'Read', text: 'cart_rules.ts', call: 1, tokens: 20_000, cost_usd },
  ]);
  expect(tools).toMatchObject([{ tool: 'Read', results: 1, cost_usd }]);
  expect(breaks).toMatchObject([
    { call: 4, tokens: 30_100, cause: expect.stringContaining('28 min') },
  ]);
  expect(sessions).toMatchObject([
    { parent: null, client: 'Claude Code', compactions: [{ after_call: 4 }] },
  ]);
  expect(by_project).toMatchObject([{ name: '/src/shop', totals }]);
  expect(stdout).toContain('not your bill');
  expect(stdout).toContain('Summary calls that the logs omit are not in the total.');
  expect(stdout.split('\n').length).toBeLessThanOrEqual(45);
  expect(read('runs/audit/audit.html')).toContain('cart_rules.ts');
});

test('prices each call by its own model and cache, and never counts an unknown model as free', async () => {
  const long = { write: 100_000, cache_creation: { ephemeral_1h_input_tokens: 100_000 } };
  const { audit } = home({
    'logs/hour.jsonl': short('hour', long).text(),
    'logs/cloud.jsonl': short('cloud', { input: 1e5, model: 'claude-sonnet-4-5@20250929' }).text(),
    'logs/switch.jsonl': short('switch', { input: 1e5, model: 'claude-opus-4-5' })
      .user(1, 'Again.')
      .reply(1, { input: 1e5, model: 'claude-haiku-4-5' })
      .text(),
    'logs/own.jsonl': short('own', { input: 1e5, model: 'house-model-9' }).text(),
  });
  const { sessions, totals, unpriced_models, stdout } = await audit(['logs']);
  expect(
    byId(sessions, ({ totals, parts }) => (totals.cost_usd - parts.output).toFixed(6)),
  ).toEqual({
    hour: '0.600000',
    cloud: '0.300000',
    switch: '0.600000',
    own: '0.000000',
  });
  expect(totals).toMatchObject({ calls: 5, unpriced_calls: 1 });
  expect(unpriced_models).toEqual(['house-model-9']);
  expect(stdout).toMatch(/^At least \$1\.50[\s\S]*not free: 1 call of house-model-9/);
});

test('bills a call and lists a compaction once, where they were made, whatever the order of the files', async () => {
  const parent = working('parent');
  const fork = claudeLog('fork', { from: parent })
    .user(32, 'Try again.')
    .reply(32, { write: 11_500 });
  const second = claudeLog('second', { from: fork })
    .user(33, 'More.')
    .reply(33, { read: 11_500, write: 9 });
  const { audit } = home({
    'logs/a.jsonl': second.text(),
    'logs/b.jsonl': fork.text(),
    'logs/c.jsonl': parent.text(),
  });
  const { sessions, breaks } = await audit(['logs', 'logs/c.jsonl']);
  const counts = byId(sessions, ({ totals, compactions }) => [totals.calls, compactions.length]);
  expect(counts).toEqual({ a: [1, 0], b: [1, 0], c: [5, 1] });
  // The fork's first call is judged against the last that it inherited.
  expect(breaks).toContainEqual(expect.objectContaining({ session: 'b', tokens: 11_000 }));
});

test("counts a sub-agent apart, from its own file rather than the parent's reports on it", async () => {
  const agent = (output) =>
    claudeLog('main', { isSidechain: true, agentId: 'a7' })
      .user(1, 'Search.')
      .reply(1, { input: 700, output });
  const main = short('main');
  for (const message of agent(1).records)
    main.add('progress', 1, { data: { type: 'agent_progress', agentId: 'a7', message } });
  const { audit } = home({ 'logs/boss.jsonl': main.text(), 'logs/worker.jsonl': agent(80).text() });
  const { sessions, by_agent } = await audit(['logs']);
  expect(byId(sessions, ({ parent }) => parent)).toEqual({ boss: null, worker: 'boss' });
  expect(by_agent).toMatchObject([
    { name: 'sub-agent', totals: { calls: 1, input_tokens: 700, output_tokens: 80 } },
    { name: 'main', totals: { calls: 1, input_tokens: 100 } },
  ]);
});

test('--since counts only later calls, and not those that a fork copied from an old file', async () => {
  const { audit, dir } = home({
    'logs/work.jsonl': working().text(),
    'logs/old.jsonl': codexLog('old', [1000]),
    'logs/fork.jsonl': codexLog('fork', [1000, 2000], { forkOf: 'old', at: 40 }),
  });
  utimesSync(join(dir, 'logs/old.jsonl'), new Date(minute(1)), new Date(minute(1)));
  for (const name of ['work', 'fork'])
    utimesSync(join(dir, `logs/${name}.jsonl`), new Date(minute(50)), new Date(minute(50)));
  const { sessions, parts } = await audit(['logs', '--since', minute(20)]);
  expect(byId(sessions, ({ totals }) => totals.calls)).toEqual({ work: 2, fork: 1 });
  expect(parts.rewrite_after_pause).toBeCloseTo(30_100 * 3.75e-6, 9);
  expect((await audit(['logs', '--since', '2026-03-03'])).stdout).toContain(
    'No call is recorded since',
  );
  expect(await audit(['logs', '--since', '2026-02-30'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Give a date'),
  });
});

function openCodeDatabase(folder) {
  mkdirSync(folder, { recursive: true });
  const database = new DatabaseSync(join(folder, 'opencode.db'));
  database.exec(`PRAGMA journal_mode = WAL;
    CREATE TABLE session (id, parent_id, directory, time_created);
    CREATE TABLE message (id, session_id, time_created, data);
    CREATE TABLE part (id, message_id, session_id, data);
    INSERT INTO session VALUES ('ses_a', NULL, '/src/app', 1), ('ses_b', 'ses_a', '/src/app', 2);`);
  for (const [session, input] of Object.entries({ ses_a: 500, ses_b: 600 })) {
    for (const { id, info, part } of openCodeMessages(session, input)) {
      const insert = (table, ...row) =>
        database.prepare(`INSERT INTO ${table} VALUES (?, ?, ?, ?)`).run(...row);
      insert('message', id, session, info.time.created, JSON.stringify(info));
      insert('part', `prt_${id}`, id, session, JSON.stringify(part));
    }
  }
  database.close();
}

const openCodeStorage = (folder, session, input) =>
  Object.fromEntries([
    [`${folder}/session/global/${session}.json`, { directory: '/src/app' }],
    ...openCodeMessages(session, input).flatMap(({ id, info, part }) => [
      [`${folder}/message/${session}/${id}.json`, { id, ...info }],
      [`${folder}/part/${id}/prt_1.json`, part],
    ]),
  ]);

test.each([
  [
    'in the home folder',
    ['home/.claude', 'home/.codex', 'home/.pi/agent', 'home/.local/share', 'home'],
    [],
  ],
  [
    'where their variables say',
    ['c', 'x', 'p', 'o', 'g'],
    ['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'PI_CODING_AGENT_DIR', 'XDG_DATA_HOME', 'GEMINI_CLI_HOME'],
  ],
])("finds five clients' logs %s, and changes nothing there", async (_, folders, variables) => {
  const [claude, codex, pi, data, gemini] = folders;
  const { audit, dir } = home({
    'home/.claude/projects/shop/claude.jsonl': short('overridden', { input: 1 }).text(),
    [`${claude}/projects/shop/claude.jsonl`]: short().text(),
    [`${claude}/projects/shop/claude/tool-results/out.json`]: geminiLog(),
    [`${codex}/sessions/2026/codex.jsonl`]: codexLog('new', [200]),
    [`${codex}/archived_sessions/archived.jsonl`]: codexLog('old', [250]),
    [`${pi}/sessions/site/pi.jsonl`]: piLog(),
    [`${gemini}/.gemini/tmp/notes/chats/session-1.json`]: geminiLog(),
    [`${gemini}/.gemini/tmp/notes/checkpoint.json`]: [
      { role: 'user', parts: [{ text: 'Hello.' }] },
    ],
    ...openCodeStorage(`${data}/opencode/storage`, 'ses_a', 499),
    ...openCodeStorage(`${data}/opencode/storage`, 'ses_c', 700),
  });
  openCodeDatabase(join(dir, data, 'opencode'));
  const env = Object.fromEntries(variables.map((name, index) => [name, join(dir, folders[index])]));
  const { sessions } = await audit([], env);
  const found = sessions.map(({ totals, client, project, parent }) => [
    totals.input_tokens,
    client,
    project,
    parent,
  ]);
  expect(found.sort((a, b) => a[0] - b[0])).toEqual([
    [100, 'Claude Code', '/src/shop', null],
    [200, 'Codex', '/src/api', null],
    [250, 'Codex', '/src/api', null],
    [300, 'pi', '/src/site', null],
    [400, 'Gemini CLI', 'notes', null],
    [500, 'OpenCode', '/src/app', null],
    [600, 'OpenCode', '/src/app', 'ses_a'],
    [700, 'OpenCode', '/src/app', null],
  ]);
  expect(readdirSync(join(dir, data, 'opencode')).sort()).toEqual(['opencode.db', 'storage']);
});

test('with no logs, says where it looked and writes nothing', async () => {
  const { audit, dir } = home();
  const { code, stderr } = await audit([], { CODEX_HOME: join(dir, 'elsewhere') });
  expect(code).toBe(1);
  for (const place of [
    '.claude/projects',
    'elsewhere/sessions',
    '.pi/agent',
    'share/opencode',
    '.gemini/tmp',
  ])
    expect(stderr).toContain(join(place));
  expect(existsSync(join(dir, 'runs'))).toBe(false);
  expect((await audit(['missing'])).stderr).toContain('missing  no such file or folder.');
});

test('reads on past damage, and warns of it on the screen', async () => {
  const { audit, dir } = home({
    'logs/torn.jsonl': `${short('torn').text()}{"type":"assis`,
    'logs/broken.jsonl': '{"role": \0\0',
    'logs/opencode.db': 'This is no database, whatever its name may say.',
  });
  writeFileSync(join(dir, 'logs/packed.jsonl.gz'), gzipSync(short('packed').text()));
  const { totals, stdout } = await audit(['logs']);
  expect(totals.calls).toBe(2);
  expect(stdout).toMatch(/^At least /);
  expect(stdout).toContain('WARNING: Files that could not be read: 2');
  expect(stdout).toContain('Damaged files, read in part: 1 (torn.jsonl)');
});

test("a log's text cannot steer the terminal, and --no-text leaves it out of both files", async () => {
  const text = working()
    .text()
    .replaceAll('cart_rules', 'secret\\u001b[2J\\u202e')
    .replaceAll('/src/shop', '/src/secret\\u001b]0;x\\u0007');
  const { audit, read } = home({ 'secret.jsonl': text });
  const { stdout } = await audit(['secret.jsonl', '--no-text']);
  expect(stdout).toContain('secret');
  expect(stdout).not.toMatch(/(?!\n)\p{C}/u);
  expect(read('runs/audit/audit.json') + read('runs/audit/audit.html')).not.toContain('secret');
});

test('says when the recorded output is too small for the replies, and leaves the totals as recorded', async () => {
  const wrote = (id, output) =>
    short(id, {
      input: 1000,
      output,
      tool: { id: 't', name: 'Write', input: { a: 'x'.repeat(3992) } },
    });
  const { audit, read } = home({
    'cut.jsonl': wrote('cut', 2).text(),
    'whole.jsonl': wrote('whole', 900).text(),
  });
  const cut = await audit(['cut.jsonl', '--no-text']);
  expect(cut.totals.output_tokens).toBe(2);
  expect(cut.short_output).toEqual({ calls: 1, cost_usd: expect.closeTo(998 * 15e-6, 9) });
  expect(cut.stdout).toMatch(/^At least[\s\S]*too little output/);
  expect(read('runs/audit/audit.html')).toMatch(/At least[\s\S]*too little output/);
  expect((await audit(['whole.jsonl'])).stdout).not.toMatch(/At least|too little output/);
});

test('warns of replies whose usage is missing, within the period asked for', async () => {
  const log = short('gap', { input: null }).user(30, 'Again.').reply(30, { input: 1e5 });
  const { audit } = home({ 'gap.jsonl': log.text() });
  expect((await audit(['gap.jsonl'])).stdout).toMatch(
    /^At least[\s\S]*no usage for 1 of the replies/,
  );
  expect((await audit(['gap.jsonl', '--since', minute(20)])).stdout).toMatch(/^\$0\.30 for 1 call/);
});

test('counts a worktree with its project, and tells projects of one name apart', async () => {
  const folders = [
    '/a/cli/.worktrees/dev/2',
    '/a/cli/.claude/worktrees/fix',
    '/a/cli',
    '/b/cli',
    '/b/web',
  ];
  const { audit } = home(
    Object.fromEntries(
      folders.map((cwd, index) => [
        `logs/${index}.jsonl`,
        claudeLog(`s${index}`, { cwd })
          .user(0, 'Hello.')
          .reply(0, { input: 1e5 - index * 1e4 })
          .text(),
      ]),
    ),
  );
  expect((await audit(['logs'])).stdout).toContain('Projects a/cli $0.81, b/cli $0.21, web $0.18');
});

test('leads with advice that cannot harm the work, says whom it is for, and marks the rest', async () => {
  const paused = claudeLog('paused');
  for (const at of [0, 10, 20]) paused.user(at, 'Go on.').reply(at, { write: 40_000 });
  const long = { write: 40_000, cache_creation: { ephemeral_1h_input_tokens: 40_000 } };
  const hour = short('hour', long)
    .user(20, 'Go on.')
    .reply(20, { read: 40_000 })
    .user(120, 'Go on.')
    .reply(120, long);
  const { audit, read } = home({
    'logs/paused.jsonl': paused.text(),
    'logs/hour.jsonl': hour.text(),
  });
  const { advice, stdout } = await audit(['logs']);
  expect(advice[0]).toMatchObject({
    change: 'Use the 1-hour cache (1 of 2 sessions did not)',
    risks_quality: false,
  });
  const model = advice.find(({ change }) => change.startsWith('Try'));
  expect(model.saving_usd).toBeGreaterThan(advice[0].saving_usd);
  expect(stdout).toMatch(/--model .*\n +Quality is not measured/);
  expect(stdout).toContain("1.7 h (this session's cache lasted 1 h)");
  expect(read('runs/audit/audit.html')).toContain(
    'about $0.19</b> saved with no effect on the work',
  );
});

test('does not take an earlier audit for a log', async () => {
  const { audit } = home({ 'one.jsonl': short().text() });
  const first = await audit(['.']);
  expect((await audit(['.'])).stdout).toBe(first.stdout);
});

test('loads neither promptfoo, a tokenizer, a schema nor a chart library', async () => {
  const { audit, env, dir } = home({
    'work.jsonl': working().text(),
    'watch.mjs': `import { registerHooks } from 'node:module';
      registerHooks({ load: (url, context, next) => (console.error(url), next(url, context)) });`,
  });
  const NODE_OPTIONS = `${env.NODE_OPTIONS} --import ${join(dir, 'watch.mjs')}`;
  const { stderr } = await audit(['work.jsonl'], { NODE_OPTIONS });
  expect(stderr).toContain('node_modules/commander');
  expect(stderr).not.toMatch(/node_modules\/(promptfoo|js-tiktoken|zod|linkedom|@observablehq)\//);
});

test.skipIf(process.platform === 'win32')('ends with a command that runs as printed', async () => {
  const { audit, exec, dir, csv } = home({ "my logs/it's $HOME.jsonl": working().text() });
  const { stdout, next } = await audit(['my logs']);
  expect(stdout.trimEnd().split('\n').at(-1).trim()).toBe(next);
  const { code, output } = await exec('sh', ['-c', next]);
  expect(code, output).toBe(0);
  expect(existsSync(join(dir, 'runs/latest/report.html'))).toBe(true);
  expect(csv('runs/latest/sessions.csv')[0].conversation).toBe("it's $HOME");
});
