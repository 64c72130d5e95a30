import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { O200K } from '../../core/tokens.ts';
import { loadDataset } from '../../datasets/load.ts';
import { smallSession } from '../../test/support/conversations.ts';
import { play, scripted, sessionOf } from '../../test/support/harness.ts';
import { project } from '../../test/support/project.ts';
import { Column } from '../column.ts';

async function run(strategy, { mode = 'replay', model = scripted(() => 'text') } = {}) {
  const { dir, json } = project();
  const preset = { name: 'mine', steps: [{ name: 'mine', strategy }] };
  const column = new Column({ preset, dir, run: { model, mode, window: 1e6, scale: O200K } });
  const session = sessionOf(smallSession('small', { resultTokens: 200 }));
  const records = [];
  for (const probe of session.probes)
    records.push((await column.cell({ session, probe, trial: 1 })).bundle);
  records.push(json('replays/mine/small.1.json'));
  const cases = records.flatMap(({ smallestCase }) => smallestCase ?? []);
  return { cases, file: join(dir, 'smallest_cases/mine.yaml') };
}

it.each(['replay', 'once'])('shrinks an orphaned result in mode %s, once', async (mode) => {
  const strategy = (messages) => messages.filter(({ tool_calls }) => tool_calls?.[0].id !== 'c7');
  const { cases, file } = await run(strategy, { mode });
  expect(cases).toHaveLength(1);
  expect(cases[0].messages.map(({ role }) => role)).toEqual([
    'system',
    'user',
    'assistant',
    'tool',
  ]);
  expect(cases[0].messages[3].content.length).toBeLessThanOrEqual(40);
  const [session] = (await loadDataset(file)).sessions;
  const { cells } = await play(strategy, session, { mode });
  expect(cells.fault).toMatchObject({ status: 'invalid', fault: cases[0].fault });
});

it("keeps the text that causes the fault, and never calls the run's model", async () => {
  const model = scripted(() => 'text');
  const strategy = async (messages, context) => {
    if (!messages.some(({ content }) => content?.includes('Tamarind squad'))) return messages;
    await context.model.complete(messages);
    throw new Error('no squads');
  };
  const { cases } = await run(strategy, { model });
  expect(cases[0].messages.slice(1)).toEqual([
    { role: 'user', content: expect.stringContaining('Tamarind squad') },
  ]);
  expect(model.requests).toHaveLength(1);
});

it('says so where the fault does not recur', async () => {
  let calls = 0;
  const { cases } = await run((messages) => (++calls === 2 ? [] : messages));
  expect(cases[0].unshrunk).toContain('did not recur');
});

it('seeks none where it was the model that failed', async () => {
  const model = scripted(() => '');
  const { cases, file } = await run((messages, context) => context.model.complete(messages), {
    model,
  });
  expect([cases, existsSync(file)]).toEqual([[], false]);
});
