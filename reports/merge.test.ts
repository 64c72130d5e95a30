import { join } from 'node:path';
import { expect, it } from 'vitest';
import { manifestOf } from '../run/manifest.ts';
import { makePlan } from '../run/plan.ts';
import { loadPreset } from '../strategies/load-preset.ts';
import { dataset, smallSession } from '../test/support/conversations.ts';
import { project } from '../test/support/project.ts';
import { mergedManifest } from './merge.ts';

const MINE = 'export default (messages) => messages;';
const window = (messages) => ({ preset: 'sliding_window', settings: { messages } });

/** Merges two shards, each of one column that has the same label. */
async function merge(...configs) {
  const { dir, write } = project({
    'd.json': dataset(smallSession('a', { turns: 1 }), smallSession('b', { turns: 1 })),
    'here/mine.mjs': MINE,
    'there/mine.mjs': MINE,
    'edited/mine.mjs': `${MINE} // Now with another rule.`,
  });
  for (const [index, config] of configs.entries()) {
    const plan = await makePlan(
      { datasets: ['d.json'], shard: { index: index + 1, total: 2 } },
      dir,
    );
    const preset = await loadPreset(config, { label: 'same', baseDir: dir });
    const keys = [...plan.sessions.keys()].map((session) => ({ session, probe: 'port' }));
    write(`${index}/run.json`, manifestOf(plan, keys, [preset]));
    for (const step of preset.steps) step.process?.close();
  }
  return mergedManifest([join(dir, '0'), join(dir, '1')]);
}

it.each([
  [window(4), window(4)],
  [{ preset: 'here/mine.mjs' }, { preset: 'there/mine.mjs' }],
])('merges the shards of %j and %j', async (...configs) => {
  expect((await merge(...configs)).sessions.map(({ id }) => id)).toEqual(['a', 'b']);
});

it.each([
  [window(4), window(40)],
  [window(4), { ...window(4), tools: ['search'] }],
  [{ preset: 'here/mine.mjs' }, { preset: 'edited/mine.mjs' }],
])('refuses the shards of %j and %j', async (...configs) => {
  await expect(merge(...configs)).rejects.toThrow('its preset "same" has other settings');
});
