import { describe, expect, it } from 'vitest';
import { O200K, scaleTokens } from '../tokens.ts';
import { SCALES } from './fitted.ts';
import { PRICE_TABLE } from './price-table.ts';
import { findSheet, priceUsage, scaleFor } from './prices.ts';

describe('priceUsage', () => {
  it.each([
    ['claude-sonnet-5-5', { cacheWrite: 3000, cacheWriteLong: 1000 }, 0.0162],
    ['gpt-6-luna', { cacheWrite: 3000 }, 0.000835],
    ['deepseek-flash', {}, 0.00165],
    ['deepseek-flash', { cacheWrite: 3000 }, 0.00165],
  ])('prices %s with %o', (id, writes, usd) => {
    const usage = { input: 23_100, cacheRead: 20_000, output: 500, ...writes };
    expect(priceUsage(usage, findSheet(id))).toBeCloseTo(usd, 12);
  });

  it.each([
    ['claude-haiku-5-5', 100_000, 0.001 + 0.0005],
    ['claude-haiku-5-5', 100_001, 5 * (0.00100001 + 0.0005)],
    ['gpt-6-luna', 272_000, 0.00272 + 0.0005],
    ['gpt-6-luna', 300_000, 2 * 0.003 + 1.5 * 0.0005],
  ])('chooses the tier of %s from a fully cached prompt of %i', (id, input, usd) => {
    const usage = { input, cacheRead: input, output: 1000 };
    expect(priceUsage(usage, findSheet(id))).toBeCloseTo(usd, 12);
  });
});

describe('findSheet', () => {
  it.each([
    ['anthropic:claude-haiku-4-5', 'claude-haiku-4-5'],
    ['claude-haiku-4-5-20251001', 'claude-haiku-4-5'],
    ['openrouter:anthropic/claude-haiku-4.5', 'claude-haiku-4-5'],
    ['promptfoo:anthropic:messages:claude-sonnet-5-5', 'claude-sonnet-5-5'],
    ['promptfoo:openai:responses:gpt-6.2-sol', 'gpt-6.2-sol'],
    ['openai:gpt-5.4-mini-2026-03-17', 'gpt-5.4-mini'],
    ['deepseek:deepseek-v4-flash', 'deepseek-flash'],
    ['gemini:gemini-3.8-flash', 'gemini-3.8-flash'],
  ])('finds %s', (name, id) => expect(findSheet(name)?.id).toBe(id));

  it.each([
    'reader',
    'constructor',
    'claude-haiku-4',
    'gemini-3.5-flash-lite',
    'ollama:deepseek-flash',
    'openrouter:deepseek/deepseek-v4-flash:free',
    'promptfoo:bedrock:claude-haiku-4-5',
  ])('does not guess at %s', (name) => expect(findSheet(name)).toBeUndefined());

  it('finds every row, as plain JSON with the scale of its family', () => {
    for (const sheet of PRICE_TABLE) {
      expect(findSheet(sheet.id)).toStrictEqual(JSON.parse(JSON.stringify(sheet)));
      expect(scaleFor(sheet.id)).toEqual(sheet.scale);
    }
  });
});

describe('scaleFor', () => {
  it.each([
    ['claude-3-5-sonnet-20241022', SCALES.claudeBefore47],
    ['anthropic:claude-sonnet-4-20250514', SCALES.claudeBefore47],
    ['claude-opus-4-6', SCALES.claudeBefore47],
    ['openrouter:anthropic/claude-opus-4.7', SCALES.claude],
    ['claude-fable-5', SCALES.claude],
    ['openai:gpt-4o', SCALES.openai],
    ['openai:o3-mini', SCALES.openai],
    ['google/gemini-3-pro-preview', SCALES.gemini],
    ['ollama:qwen3', O200K],
  ])('knows the family of %s', (id, scale) => expect(scaleFor(id)).toEqual(scale));

  it('reproduces the fit over one tool step', () => {
    const scale = scaleFor('claude-opus-4-7');
    expect(scaleTokens(100, 'assistant', scale) + scaleTokens(900, 'tool', scale)).toBe(1480 + 186);
  });
});
