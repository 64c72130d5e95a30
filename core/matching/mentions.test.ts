import { expect, test } from 'vitest';
import { findMentions, mentions } from './mentions.ts';

test('a value that ends in an escaped line break is found where more of them follow', () => {
  const value = String.raw`echo done \n`;
  const text = String.raw`ran echo done \n\nexit`;
  expect(findMentions(text, value)).toEqual([{ start: 4, end: 16 }]);
  expect(mentions('ran echo done exit', value)).toBe(false);
});

test('any run of spaces, emphasis and escaped line breaks stands for a space', () => {
  expect(mentions(String.raw`the **blue** \n\t\n lane`, 'blue lane')).toBe(true);
  expect(mentions('the bluelane', 'blue lane')).toBe(false);
});
