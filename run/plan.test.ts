import { expect, test } from 'vitest';
import { scratch } from '../test/fixtures/datasets/scratch.ts';
import { makePlan } from './plan.ts';

const { folder, save } = scratch();

test('runs two transcripts of one name, and speaks of their probes and credentials', async () => {
  const key = `AK${'IA'}${'Q7'.repeat(8)}`;
  const datasets = ['chat.json', 'chat.yaml'].map((name) =>
    save(name, [{ role: 'user', content: `Use ${key}.` }]),
  );
  const { sessions, notes } = await makePlan({ datasets }, folder);
  expect([...sessions.keys()]).toEqual(['chat', 'chat-2']);
  expect(notes[0]).toMatch(/import FILE --out mine\.yaml.*WARNING.*AWS key/);
  expect(notes.join()).not.toContain(key);
});
