import { expect, test } from 'vitest';
import { fingerprint, fingerprintLines } from './files.ts';

test('lines have the fingerprint of their joined text, which seeds planted facts', () => {
  const lines = ['', 'a "b"\n\\', 'é\ud83d', '\ude42', ''];
  expect(fingerprintLines(lines)).toBe(fingerprint(lines.join('\n')));
});
