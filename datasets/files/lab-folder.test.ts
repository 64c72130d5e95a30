import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../core/errors.ts';
import { countMessages } from '../../core/tokens.ts';
import { scratch } from '../../test/fixtures/datasets/scratch.ts';
import { checkDataset } from '../check/check.ts';
import { isLab, loadDataset } from '../load.ts';

const { folder } = scratch();
const [P, E] = ['preserve', 'expirable'];
const call = (id) => ({ type: 'tool_use', id, name: 'read', input: {} });
const result = (id, content) => ({ type: 'tool_result', tool_use_id: id, content });
const TURNS = [
  { role: 'user', content: 'Deploy to eu-7.' },
  { role: 'assistant', content: [call('a'), call('b')] },
  { role: 'user', content: [result('a', 'ok'), result('b', 'port 9431')] },
  { role: 'assistant', content: 'Done.' },
];
const CHAT = [{ role: 'system', content: 'You deploy.' }, ...TURNS];
const PORT = { id: 'port', question: 'Where do I connect?', expect: [9431] };
const REGION = { id: 'region', question: 'Where is it?', expect: ['eu-7'] };

function lab(changes = {}) {
  const dir = mkdtempSync(join(folder, 'lab-'));
  const files = {
    'conversations/deploy.json': CHAT,
    'tags/deploy.json': [P, P, E, E, P],
    'followons/deploy.json': [PORT, REGION],
    ...changes,
  };
  for (const [path, content] of Object.entries(files).filter(([, given]) => given !== null)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    const text = typeof content === 'string' ? content : JSON.stringify(content, null, 2);
    writeFileSync(join(dir, path), text);
  }
  return dir;
}

const load = (changes) => loadDataset(lab(changes));
const tagsOf = ({ sessions }) => sessions[0].messages.map(({ tag }) => tag);

async function expectRefusal(changes, message) {
  const error = await load(changes).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
}

it('bundles three long, tagged conversations that need no repair and pass the check', async () => {
  const dataset = await loadDataset('lab');
  expect(dataset.notes).toEqual([]);
  expect(checkDataset(dataset)).toEqual([]);
  expect(dataset.sessions.map(({ probes }) => probes.length)).toEqual([3, 3, 3]);
  for (const { messages } of dataset.sessions) {
    expect(countMessages(messages)).toBeGreaterThan(11_000);
    expect(messages.every(({ tag }) => tag)).toBe(true);
  }
});

describe("a teacher's folder", () => {
  it('is told from other sources', async () => {
    const dir = lab();
    expect([isLab('lab'), isLab(dir), isLab(basename(dir), folder)]).toEqual([true, true, true]);
    const others = ['sessions', folder, join(dir, 'tags/deploy.json'), join(dir, 'missing')];
    expect(others.filter((source) => isLab(source, dir))).toEqual([]);
    expect((await loadDataset(basename(dir), { baseDir: folder })).sessions).toHaveLength(1);
  });

  it('gives each part of a split message its tag, and counts evidence after splitting', async () => {
    const dataset = await load();
    expect(tagsOf(dataset)).toEqual([P, P, E, E, E, P]);
    expect(dataset.sessions[0].probes[0]).toMatchObject({ expect: [['9431']], evidence: [4] });
  });

  it('keeps tags in step past a message that is skipped', async () => {
    const dataset = await load({
      'conversations/deploy.json': CHAT.toSpliced(1, 0, { role: 'user', content: '' }),
      'tags/deploy.json': [P, E, ' Preserve', 'EXPIRABLE', E, P],
    });
    expect(tagsOf(dataset)).toEqual([P, P, E, E, E, P]);
    expect(dataset.notes).toEqual(['deploy: Empty messages skipped: 1.']);
  });

  it('reads a request body, with its system prompt and tools', async () => {
    const tools = [{ name: 'read', input_schema: { type: 'object' } }];
    const dataset = await load({
      'conversations/deploy.json': { system: 'You deploy.', tools, messages: TURNS },
      'tags/deploy.json': [P, E, E, P],
    });
    expect(tagsOf(dataset)).toEqual([undefined, P, E, E, E, P]);
    expect(dataset.sessions[0].messages[0]).toEqual(CHAT[0]);
    expect(dataset.sessions[0].tools).toMatchObject([{ function: { name: 'read' } }]);
  });

  it('needs no tags, and passes over stray files', async () => {
    const dataset = await load({
      'tags/deploy.json': null,
      'conversations/.DS_Store': '\0',
      'conversations/._deploy.json': '\0',
      'followons/Thumbs.db': '\0',
      'followons/notes.txt': 'Week 3',
    });
    expect(tagsOf(dataset).filter(Boolean)).toEqual([]);
    expect(dataset.notes).toEqual([expect.stringContaining('followons/notes.txt')]);
  });

  it.each([
    [{ 'tags/deploy.json': [P, P, E, E] }, /tags.deploy.json {2}it has 4 tags for 5 messages/],
    [{ 'tags/deploy.json': [P, P, 'keep', E, P] }, /deploy.json:4 .* message 2 cannot be "keep"/],
    [{ 'tags/deploy.json': { 0: P } }, /tags.deploy.json {2}this is not a list/],
    [{ 'tags/other.json': [P] }, /other.json {2}conversations\/ has no "other"/],
    [{ 'followons/deplyo.json': [PORT] }, /has no "deplyo".*Did you mean "deploy"/s],
    [{ 'followons/deploy.json': null }, /conversations.deploy.json {2}it has no follow-ons/],
    [{ 'followons/deploy.json': [] }, /the list is empty/],
    [{ 'followons/deploy.yaml': '[]' }, /also named "deploy"/],
    [{ 'followons/deploy.json': [{ ...PORT, evidence: 9 }] }, /followons.deploy.json:8 .*past/],
    [{ 'followons/deploy.json': `${JSON.stringify(PORT)}\n{"id":` }, /:2 {2}the line is cut off/],
    [{ 'conversations/deploy.json': null }, /there is no conversation here/],
  ])('refuses %j', expectRefusal);
});

describe('planted_facts.md', () => {
  const facts = (...lines) => ({ 'planted_facts.md': lines.join('\r\n') });
  const predictions = ({ sessions }) => sessions[0].probes.map((probe) => probe.predictions);
  const HEAD = ['| Conversation | Follow-on | compaction |', '|---|---|---|'];

  it('is read in any column order, letter case and notation', async () => {
    const dataset = await load(
      facts(
        'Sliding Window | Fact | `my-trim` | **Follow-on ID** | COMPACTION | Conversation',
        ':-: | --- | --- | --- | --- | ---',
        '✔️ | a \\| b | Fail | `Port` | pass (probably) | `conversations/deploy.json`',
        '❌ | no region | **PASS** | region | ? |  |',
      ),
    );
    expect(predictions(dataset)).toEqual([
      { sliding_window: true, 'my-trim': false, compaction: true },
      { sliding_window: false, 'my-trim': true },
    ]);
    expect(dataset.notes).toEqual([]);
  });

  it.each([
    'The window should lose the region.',
    '',
    '\n',
    '| Fact | Where |\n|-|-|\n| eu-7 | 1 |',
  ])('gives a note for the free-form %j', async (text) => {
    const dataset = await load(facts(text));
    expect(predictions(dataset)).toEqual([undefined, undefined]);
    expect(dataset.notes).toEqual([expect.stringContaining('no expectations were read')]);
  });

  it('says how many follow-ons it leaves out', async () => {
    const { notes } = await load(facts(...HEAD, '| deploy | port | fail |'));
    expect(notes).toEqual(['planted_facts.md has no expectation for 1 follow-on.']);
  });

  it.each([
    ['| deploy | prot | pass |', /md:3 {2}deploy has no follow-on "prot"/],
    ['| build | port | pass |', /no conversation "build"/],
    ['| deploy | port | pass/fail |', /compaction cannot be "pass\/fail"/],
    ['| deploy | port | a | pass |', /the row has 4 cells, and the header 3/],
    ['| deploy | port | pass |\n| deploy | port | fail |', /md:4 .*the opposite/],
  ])('refuses the row %j', (row, message) => expectRefusal(facts(...HEAD, row), message));
});
