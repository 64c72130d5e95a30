import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { Tiktoken } from 'js-tiktoken/lite';
import ranks from 'js-tiktoken/ranks/o200k_base';
import { describe, expect, it } from 'vitest';
import { seededRandom } from './random.ts';
import {
  countMessage,
  countMessages,
  countText,
  countTools,
  scaleTokens,
  takeTokens,
} from './tokens.ts';

const reference = new Tiktoken(ranks);
const plainCount = (text) => reference.encode(text, [], []).length;
const chinese = (length) => {
  const random = seededRandom('chinese');
  return Array.from({ length }, () =>
    random.pick([...'我们今天部署服务数据库端口修改测试日志错误']),
  ).join('');
};
const awkward = fc
  .array(
    fc.constantFrom(
      ' ',
      '\n',
      '\t',
      'deploy',
      'HTTP',
      "'s",
      '1234',
      '==',
      '/',
      '😀',
      '𠮷',
      '端口',
      'é',
    ),
    { maxLength: 40, size: 'max' },
  )
  .map((parts) => parts.join(''));

describe('countText', () => {
  it('equals js-tiktoken on text without long runs', async () => {
    await fc.assert(
      fc.property(awkward, (text) => countText(text) === plainCount(text)),
      { seed: 1 },
    );
  });

  it.each(['tokens.ts', '../LICENSE'])('is within 0.5%% of js-tiktoken on %s', (file) => {
    const text = readFileSync(new URL(file, import.meta.url), 'utf8');
    expect(Math.abs(countText(text) / plainCount(text) - 1)).toBeLessThan(0.005);
  });

  it('counts 50 KB of "=", which stalls plain js-tiktoken', () => {
    expect(countText('='.repeat(51_200))).toBe(80 * plainCount('='.repeat(640)));
  });

  it('counts a run of millions of Chinese characters', () => {
    expect(countText('中'.repeat(8_000_000))).toBe(80_000 * plainCount('中'.repeat(100)));
  });

  it('counts Chinese as tokens, not as characters over 4', () => {
    const text = chinese(400);
    expect(Math.abs(countText(text) / plainCount(text) - 1)).toBeLessThan(0.01);
    expect(countText(text)).toBeGreaterThan(300);
    expect(takeTokens(text, 100).length).toBeLessThan(130);
  });

  it('counts a special token as the text that it is', () => {
    expect(countText('<|endoftext|>')).toBe(7);
  });
});

describe('takeTokens', () => {
  it('takes a head or a tail', () => {
    expect(takeTokens('one two three four', 2)).toBe('one two');
    expect(takeTokens('one two three four', 2, 'end')).toBe(' three four');
    expect(takeTokens('one two', 0, 'end')).toBe('');
    expect(takeTokens('one two', Infinity, 'end')).toBe('one two');
  });

  it('cuts inside an unbroken run', () => {
    expect(takeTokens('中'.repeat(500), 7, 'end')).toBe('中'.repeat(7));
  });

  it('fills the budget without passing it or splitting a character', async () => {
    const ends = fc.constantFrom('start', 'end');
    const property = fc.property(awkward, fc.nat(40), ends, (text, budget, from) => {
      const part = takeTokens(text, budget, from);
      expect(from === 'start' ? text.startsWith(part) : text.endsWith(part)).toBe(true);
      expect(part.isWellFormed()).toBe(true);
      expect(countText(part)).toBeLessThanOrEqual(budget);
      if (countText(text) <= budget) expect(part).toBe(text);
      // One more character adds at most four tokens, and one for a space that it splits off.
      else expect(countText(part)).toBeGreaterThanOrEqual(budget - 4);
    });
    await fc.assert(property, { seed: 2, numRuns: 2000 });
  });
});

describe('messages and tools', () => {
  const call = { id: 'a', type: 'function', function: { name: 'read', arguments: '{"path":"x"}' } };

  it("counts a message's calls, and adds framing only to a prompt", () => {
    const message = { role: 'assistant', content: 'Looking.', tool_calls: [call] };
    const tokens = plainCount('Looking.\nread {"path":"x"}');
    expect(countMessage(message)).toBe(tokens);
    expect(countMessages([message, message])).toBe(2 * (tokens + 4));
  });

  it('counts schemas', () => {
    expect(countTools([])).toBe(0);
    const tool = { type: 'function', function: { name: 'read' } };
    expect(countTools([tool])).toBe(plainCount('{"name":"read"}'));
  });

  it('charges the framing of a tool step on its result alone', () => {
    const scale = { factor: 1.5, perMessage: 4, perToolResult: 100 };
    const kinds = ['user', 'assistant', 'tool', 'tools'];
    expect(kinds.map((kind) => scaleTokens(11, kind, scale))).toEqual([21, 21, 121, 17]);
  });
});
