import { cpSync, mkdirSync, readdirSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { writeDataset } from '../datasets/files/write.ts';
import { loadDataset } from '../datasets/load.ts';
import { dataset, smallSession } from './support/conversations.ts';
import { project, ROOT } from './support/project.ts';

// Everything lies this deep, so that a path that did climb out would land in the scratch folder.
const DEEP = 'a/b/c/d';
const CLIMBING = ['../../../escaped', '..\\..\\escaped', '..'];
const squad = {
  data: CLIMBING.map((name) => ({
    title: name,
    paragraphs: [name, undefined].map((id) => ({
      document_id: id,
      context: 'The gateway listens on port 9431.',
      qas: [{ id: name, question: 'Which port?', answers: [{ text: '9431' }] }],
    })),
  })),
};
const filesUnder = (dir) =>
  readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map(({ parentPath, name }) => join(parentPath, name).slice(dir.length + 1));

it('no id or title leads a run or an import to write outside its folder', async () => {
  const { cli, csv, dir, write } = project({
    'squad.json': squad,
    'p.json': {
      version: 1,
      name: CLIMBING[0],
      strategies: [{ summarization: { trigger: 1200, keep: 2 } }],
    },
  });
  const sessions = [...CLIMBING, join(dir, 'escaped')].map((id) => {
    const session = smallSession(id, { turns: 4, resultTokens: 400 });
    return { ...session, probes: [{ ...session.probes[0], id }] };
  });
  write('d.json', dataset(...sessions));
  const args = ['d.json', 'squad.json', '--presets', './p.json', '--out', `${DEEP}/run`];
  expect(await cli(['run', ...args])).toMatchObject({ code: 0 });
  expect(csv(`${DEEP}/run/results.csv`)).toHaveLength(10);
  expect(await cli(['import', 'squad.json', '--out', `${DEEP}/in/q.yaml`])).toMatchObject({
    code: 0,
  });
  const written = filesUnder(dir);
  expect(written.filter((path) => path.startsWith(`${DEEP}/in/q-corpus/`))).toHaveLength(6);
  expect(written.join()).toContain('run/compaction_summaries/');
  const strays = written.filter((path) => !/^(\.promptfoo|a\/b\/c\/d\/(run|in))\//.test(path));
  expect(strays.sort()).toEqual(['d.json', 'p.json', 'squad.json']);
});

it('an import writes no document through a link that leads out', async () => {
  const { dir } = project({ 'data/squad.json': squad });
  mkdirSync(join(dir, 'elsewhere'));
  symlinkSync('../elsewhere', join(dir, 'data/q-corpus'));
  const read = await loadDataset(join(dir, 'data/squad.json'));
  expect(() => writeDataset(join(dir, 'data/q.yaml'), read)).toThrow(/outside the dataset's/);
  expect(readdirSync(join(dir, 'elsewhere'))).toEqual([]);
});

it.each(['../private', 'docs/../../private', '..\\private', 'linked', 'ABSOLUTE'])(
  'the corpus %s is refused',
  async (name) => {
    const { dir, write } = project({ 'private/a.md': 'Private.', 'data/docs/a.md': 'Public.' });
    symlinkSync('../private', join(dir, 'data/linked'));
    const corpus = name === 'ABSOLUTE' ? join(dir, 'private') : name;
    write('data/d.json', { ...dataset(smallSession()), corpus });
    await expect(loadDataset(join(dir, 'data/d.json'))).rejects.toThrow(/outside the dataset's/);
  },
);

it('a corpus, and a folder of transcripts, leave out links that lead outside', async () => {
  const { dir } = project({
    'private/a.md': 'Private.',
    'private/d.json': dataset(smallSession('private')),
    'data/docs/b.md': 'Public.',
    'data/d.json': { ...dataset(smallSession('public')), corpus: 'docs' },
  });
  symlinkSync('../../private/a.md', join(dir, 'data/docs/a.md'));
  symlinkSync('../../private', join(dir, 'data/docs/more'));
  symlinkSync('../private/d.json', join(dir, 'data/e.json'));
  const { sessions } = await loadDataset(join(dir, 'data'));
  expect(sessions.map(({ id }) => id)).toEqual(['public']);
  expect(sessions[0].corpus.documents.map(({ text }) => text)).toEqual(['Public.']);
});

it.each(['conversations', 'conversations/*', 'followons/*', 'tags/*', 'planted_facts.md'])(
  "a lab folder's %s may be a link within it, and not out of it",
  async (pattern) => {
    const { dir } = project();
    const lab = join(dir, 'lab');
    cpSync(join(ROOT, 'datasets/lab'), lab, { recursive: true });
    const [part, any] = pattern.split('/');
    const path = join(lab, part, any ? readdirSync(join(lab, part))[0] : '');
    renameSync(path, join(lab, 'moved'));
    symlinkSync(join(lab, 'moved'), path);
    expect((await loadDataset(lab)).sessions).not.toEqual([]);

    renameSync(join(lab, 'moved'), join(dir, 'private'));
    symlinkSync('../private', join(lab, 'moved'));
    await expect(loadDataset(lab)).rejects.toThrow(`${path}  this link leads outside`);
  },
);
