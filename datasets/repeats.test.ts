import { expect, test } from 'vitest';
import { repeatWarning } from './repeats.ts';

const session = (id, texts, rest = {}) => ({
  id,
  tools: [],
  probes: [],
  messages: [...texts].map((content, at) => ({ role: at % 2 ? 'assistant' : 'user', content })),
  ...rest,
});

test('names the sessions that are a copy or the start of another', () => {
  const [note] = repeatWarning([session('a', 'qr'), session('b', 'qrst'), session('c', 'qrst')]);
  expect(note).toMatch(/: 2 \(c, a\)/);
});

test.each([
  ['one that only opens alike', session('b', 'qxst')],
  ['a fork', session('b', 'qrst', { recorded: { compactions: 0, forkOf: 'a' } })],
  ['one with probes of its own', session('b', 'qr', { probes: [{}] })],
])('says nothing of %s', (_, other) => {
  expect(repeatWarning([session('a', 'qr'), other])).toEqual([]);
});
