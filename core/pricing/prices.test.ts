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

describe('the input cost of logged calls', () => {
  const cost = (calls) =>
    calls.reduce((sum, [id, usage]) => sum + priceUsage({ ...usage, output: 0 }, findSheet(id)), 0);
  const large = { input: 100_000 };

  it.each([
    'claude-sonnet-4-5-20250929',
    'us.anthropic.claude-sonnet-4-5-20250929-v1:0',
    'claude-sonnet-4-5@20250929',
  ])('is the list price under the name %s', (id) => {
    expect(cost([10_000, 10_100, 10_200].map((input) => [id, { input }]))).toBeCloseTo(0.0909, 9);
  });

  it.each([
    ['gpt-5.5', 'gpt-5.4-mini', 0.575],
    ['claude-haiku-4-5', 'claude-opus-4-7', 0.6],
  ])('follows a switch from %s to %s', (first, second, usd) => {
    expect(cost([first, second].map((id) => [id, large]))).toBeCloseTo(usd, 9);
  });

  it('has the rate of the 1-hour cache', () => {
    const usage = { ...large, cacheWrite: 100_000, cacheWriteLong: 100_000 };
    expect(cost([['claude-sonnet-4-6', usage]])).toBeCloseTo(0.6, 9);
  });

  it('has an advisor at its own price', () => {
    const calls = [
      ['claude-sonnet-4-6', { input: 20_001, cacheWrite: 20_000 }],
      ['claude-opus-4-7', { input: 21_000 }],
      ['claude-sonnet-4-6', { input: 20_101, cacheRead: 20_000, cacheWrite: 100 }],
      ['claude-sonnet-4-6', { input: 20_161, cacheRead: 20_100, cacheWrite: 60 }],
    ];
    expect(cost(calls)).toBeCloseTo(0.1926, 4);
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
    ['claude-opus-5-5[1m]', 'claude-opus-5-5'],
    ['claude-opus-5', 'claude-opus-5'],
    ['claude-sonnet-4-0', 'claude-sonnet-4'],
    ['claude-3-opus-20240229', 'claude-3-opus'],
    ['gpt-5.6', 'gpt-5.6-sol'],
    ['gpt-4o-2024-08-06', 'gpt-4o'],
    ['gpt-4o-2024-05-13', 'gpt-4o-2024-05-13'],
    ['gemini-3.5-flash-lite', 'gemini-3.5-flash-lite'],
    ['deepseek:deepseek-v4-pro', 'deepseek-v4-pro'],
    ['kimi-k2.5', 'kimi-k2.5'],
    ['promptfoo:bedrock:claude-haiku-4-5', 'claude-haiku-4-5'],
    ['bedrock/converse/global.anthropic.claude-opus-4-6-v1[1m]', 'claude-opus-4-6'],
    ['anthropic.claude-3-5-sonnet-20241022-v2:0:200k', 'claude-3-5-sonnet'],
    [
      'arn:aws:bedrock:eu-west-1:123456789012:inference-profile/eu.anthropic.claude-opus-4-8',
      'claude-opus-4-8',
    ],
    [
      'arn:aws:bedrock:us-east-1::foundation-model/anthropic.claude-opus-4-20250514-v1:0',
      'claude-opus-4',
    ],
    ['us.amazon.nova-pro-v1:0', 'bedrock:amazon.nova-pro-v1:0'],
    ['vertex_ai/claude-3-5-sonnet-v2@20241022', 'claude-3-5-sonnet'],
    [
      'projects/p/locations/global/publishers/google/models/gemini-2.0-flash-001',
      'gemini-2.0-flash',
    ],
    ['anthropic/claude-4.5-sonnet-20250929', 'claude-sonnet-4-5'],
    ['openrouter/openai/gpt-5.4', 'gpt-5.4'],
    ['openrouter:qwen/qwen3-coder', 'openrouter:qwen/qwen3-coder'],
    ['openrouter:deepseek/deepseek-v4-pro', 'openrouter:deepseek/deepseek-v4-pro'],
  ])('finds %s', (name, id) => expect(findSheet(name)?.id).toBe(id));

  it.each([
    'reader',
    'constructor',
    'claude-haiku-4',
    'ollama:deepseek-flash',
    'openrouter:deepseek/deepseek-v4-flash:free',
    'claude-sonnet-4-5-turbo',
    'claude-opus-4-9',
    'gpt-5-nano-pro',
    'gemini-3.8-flash-lite',
    'gemini-flash-latest',
    'deepseek-r1',
    'haiku',
    '<synthetic>',
    '',
    'ollama:gpt-4o',
    'ollama/gpt-4o',
    'ollama:openrouter:qwen/qwen3-coder',
    'promptfoo:ollama:chat:kimi-k2.5',
    'promptfoo:azure:chat:gpt-4o',
    'kimi-k2.5:q4',
    'openai:kimi-k2.5',
    'openai:claude-opus-5',
    'anthropic:glm-5.3',
    'openai/gpt-oss-20b',
    'qwen/qwen3-coder',
    'openrouter:openrouter/auto',
    'openrouter:anthropic/claude-haiku-5.5:batch',
    'ft:gpt-4o-mini-2024-07-18:acme::x1',
    'arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/claude-haiku-4-5',
  ])('does not guess at %s', (name) => expect(findSheet(name)).toBeUndefined());

  it('takes few names on trust from another server', () => {
    const server = 'http://127.0.0.1:8080/v1';
    expect(findSheet('openai:gpt-4o', server)).toBeUndefined();
    expect(findSheet('openrouter:qwen/qwen3-coder', server)).toBeUndefined();
    expect(findSheet('anthropic:claude-haiku-4-5', server)?.id).toBe('claude-haiku-4-5');
  });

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
    expect(scaleTokens(100, 'assistant', scale) + scaleTokens(900, 'tool', scale)).toBe(1550 + 119);
  });
});
