import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { project } from '../test/support/project.ts';
import { closePreset, loadPreset } from './load-preset.ts';
import { presetFileSchema } from './preset-file.ts';

const load = (text, files = {}) =>
  loadPreset({ preset: './p/x.yaml' }, { baseDir: project({ 'p/x.yaml': text, ...files }).dir });
const listing = (entries) => `version: 1\nstrategies:\n  - clear_tool_outputs\n${entries}\n`;

it('reads a list of strategies and modules, with paths that start from the file', async () => {
  const text = listing('  - sliding_window:\n      messages: 1\n  - ./mine.mjs: { timeout: 30 }');
  const windows = `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  const preset = await load(windows, { 'p/mine.mjs': 'export default (messages) => messages' });
  closePreset(preset);
  expect(preset.name).toBe('x');
  expect(preset.steps.map(({ name }) => name)).toEqual([
    'clear_tool_outputs',
    'sliding_window',
    'mine',
  ]);
  const messages = ['a', 'b'].map((content) => ({ role: 'user', content }));
  expect(preset.steps[1].strategy(messages)).toEqual(messages.slice(1));
  expect(presetFileSchema.safeParse(parse(text)).success).toBe(true);
  expect((await load(`name: Lean\n${listing('')}`)).name).toBe('Lean');
});

it.each([
  [listing('  - slidng_window'), 4, 'Did you mean "sliding_window"?'],
  [listing('  - sliding_window:\n      mesages: 3'), 5, 'Did you mean "messages"?'],
  [listing('  - sliding_window:\n      messages: many'), 5, 'messages cannot be "many"'],
  [listing('  - sliding_window:\n    messages: 3'), 5, 'indent it further'],
  [listing('  - sliding_window: 3'), 4, 'the settings cannot be 3'],
  [listing('  - ./mine.ts: { timeot: 3 }'), 4, 'Did you mean "timeout"?'],
  [listing('  - 7'), 4, 'a strategy cannot be 7'],
  ['version: 1\nstratgies: [compaction]', 2, 'Did you mean "strategies"?'],
  ['version: 1\nstrategies: []', 2, 'List one or more'],
  ['strategies: [compaction]', 1, '`version` is missing'],
  ['steps: []\nversion: 2', 2, 'Upgrade context-evals'],
  ['- compaction', 1, 'this is not a preset file'],
])('refuses %j, as its schema does', async (text, line, message) => {
  const error = await load(text).catch((thrown) => thrown);
  expect(error.message).toMatch(new RegExp(`x\\.yaml:${line}\\b`));
  expect(error.message).toContain(message);
  expect(presetFileSchema.safeParse(parse(text)).success).toBe(false);
});

it.each([
  [listing('  - sliding_window\n  - compaction'), /x\.yaml:5 .*Put "compaction" first/s],
  [listing('strategies: []'), /x\.yaml:4 +not valid YAML/],
  [listing('---\nversion: 1'), /x\.yaml:4 .*a second document/],
])('refuses %j', async (text, message) => {
  await expect(load(text)).rejects.toThrow(message);
});
