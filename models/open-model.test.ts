import { afterEach, expect, test, vi } from 'vitest';
import { serve } from '../test/support/vendor-fixtures.ts';
import { openModel } from './open-model.ts';
import { reader } from './reader/reader.ts';

afterEach(() => vi.unstubAllEnvs());
const refusal = (words) => ({ name: 'InputError', message: expect.stringContaining(words) });

test('the reader is never cached', async () => {
  expect(await openModel('reader', { cacheDir: 'unused' })).toBe(reader);
});

test.each([
  ['antropic:claude-haiku-4-5', {}, 'Did you mean "anthropic"?'],
  ['constructor:x', {}, 'not a known vendor'],
  ['gpt-6-luna', {}, 'names no vendor'],
  ['openai:', {}, 'no model'],
  ['openai:m', { baseUrl: 'localhost:8080' }, 'not an http'],
  ['openai:m', { baseUrl: 'http://me:secret@127.0.0.1/v1' }, 'without a password'],
])('%s %j is bad input', async (id, options, words) => {
  await expect(openModel(id, options)).rejects.toMatchObject(refusal(words));
});

test.each(['anthropic', 'openai', 'deepseek', 'gemini', 'openrouter'])(
  '%s needs a key of its own',
  async (vendor) => {
    const name = vendor.toUpperCase();
    vi.stubEnv('OPENAI_API_KEY', 'made-up-key-1');
    vi.stubEnv(`${name}_API_KEY`, ' ');
    vi.stubEnv(`${name}_BASE_URL`, undefined);
    await expect(openModel(`${vendor}:m`)).rejects.toMatchObject(
      refusal(`${name}_API_KEY is not set`),
    );
  },
);

test.each(['soon', '0', '-1'])('a timeout of %s is bad input', async (timeout) => {
  vi.stubEnv('CONTEXT_EVALS_TIMEOUT', timeout);
  await expect(openModel('ollama:m')).rejects.toMatchObject(refusal('CONTEXT_EVALS_TIMEOUT'));
});

test.each([
  ['deepseek', 'Bearer deepseek-key'],
  ['gemini', 'Bearer none'],
  ['ollama', 'Bearer none'],
])("%s is sent nothing of the user's OpenAI account", async (target, authorization) => {
  for (const name of ['API_KEY', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID'])
    vi.stubEnv(`OPENAI_${name}`, 'private-value');
  vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'X-Gateway: private-value\nAuthorization: private-value');
  vi.stubEnv('DEEPSEEK_API_KEY', 'deepseek-key');
  vi.stubEnv('GEMINI_API_KEY', undefined);
  const { ask, requests } = await serve(target);
  await ask();
  expect(requests[0].headers.authorization).toBe(authorization);
  expect(JSON.stringify(requests)).not.toContain('private-value');
});

test.each(['messages', 'responses', 'chat'])(
  'the %s API is chosen by prefix and base URL',
  async (api) => {
    const { ask, requests } = await serve(api);
    await ask();
    expect(requests[0].api).toBe(api);
  },
);
