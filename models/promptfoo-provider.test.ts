import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import {
  assistant,
  call,
  request,
  result,
  system,
  TEMPLATE_TEXT,
  user,
} from '../test/support/vendor-fixtures.ts';
import { startVendorServer } from '../test/support/vendor-server.ts';
import { openModel } from './open-model.ts';

const basePath = mkdtempSync(join(tmpdir(), 'promptfoo-model-'));
/** Answers with the response that the last message spells out. */
const SCRIPTED = `export default class {
  id() { return 'scripted'; }
  async callApi(prompt) { return JSON.parse(JSON.parse(prompt).at(-1).content); }
}`;

beforeAll(() => {
  vi.stubEnv('PROMPTFOO_CONFIG_DIR', basePath);
  vi.stubEnv('PROMPTFOO_DISABLE_TELEMETRY', '1');
  vi.stubEnv('PROMPTFOO_CACHE_ENABLED', 'true');
  vi.stubEnv('CONTEXT_EVALS_TIMEOUT', '20');
  writeFileSync(join(basePath, 'scripted.mjs'), SCRIPTED);
});
afterAll(() => {
  vi.unstubAllEnvs();
  rmSync(basePath, { recursive: true });
});

async function respond(response, options = {}) {
  const model = await openModel('promptfoo:file://scripted.mjs', { basePath, ...options });
  return model.complete(request([user(JSON.stringify(response))]));
}

async function served(options) {
  const server = await startVendorServer(options);
  onTestFinished(server.close);
  vi.stubEnv('OPENAI_BASE_URL', server.url);
  vi.stubEnv('OPENAI_API_KEY', 'made-up-key-1');
  return { ...server, model: await openModel('promptfoo:openai:chat:gpt-4o') };
}

test("promptfoo's own provider gets text byte for byte, tool traffic as text, and every repeat", async () => {
  const usage = { input: 1005, cacheRead: 1000, output: 7 };
  const { model, requests } = await served({ reply: () => ({ text: 'OK', usage }) });
  const messages = TEMPLATE_TEXT.flatMap((text) => [
    user(text),
    assistant(text, call('a')),
    result('a', text),
    assistant('Seen.'),
  ]);
  for (const _ of [1, 2]) {
    const reply = await model.complete(
      request([system('{{ env.HOME }}'), ...messages, user('{#')]),
    );
    expect(reply).toMatchObject({ message: assistant('OK'), stop: 'done', usage });
    expect(reply.spentUsd).toBeGreaterThan(0);
  }
  expect(requests).toHaveLength(2);
  const sent = requests[0].body.messages;
  expect(sent[0].content).toMatch(/^\[\w+\]\n\{\{ env.HOME \}\}$/);
  TEMPLATE_TEXT.forEach((text, index) => {
    const id = index === 0 ? 'a' : `call_${index}`;
    expect(sent.slice(1 + 4 * index, 4 + 4 * index)).toEqual([
      user(text),
      assistant(`${text}\n[Call ${id}] look {}`),
      user(`[Result of ${id}]\n${text}`),
    ]);
  });
});

test.each([
  [{ window: 2 }, 'overflow'],
  [{ reply: () => ({ status: 401 }) }, 'denied'],
  [{ reply: () => ({ status: 404 }) }, 'failed'],
])("promptfoo's own provider's errors are mapped: %j is %s", async (options, kind) => {
  const { model, requests } = await served(options);
  await expect(model.complete(request([user('hi')]))).rejects.toMatchObject({ kind });
  expect(requests).toHaveLength(1);
});

test.each([
  [{ output: 'OK' }, { stop: 'done', spentUsd: null }],
  [{ output: 'OK', cost: 0.25 }, { spentUsd: 0.25 }],
  [{ output: { score: 1 } }, { message: assistant('{"score":1}') }],
  [{ output: 'I', finishReason: 'length' }, { stop: 'cut_off' }],
  [{ output: 'No.', isRefusal: true }, { stop: 'refused' }],
  [{ error: 'Blocked', guardrails: { flagged: true } }, { stop: 'refused' }],
])('the response %j is mapped', async (response, reply) => {
  expect(await respond(response)).toMatchObject(reply);
});

test.each([{}, { output: '' }, { error: 'It broke', output: 'Half' }])(
  'the response %j is a failure',
  async (response) => {
    await expect(respond(response)).rejects.toMatchObject({ kind: 'failed' });
  },
);

test('an edited provider file is not answered from the response cache', async () => {
  const ask = () => respond({ output: 'OK' }, { cacheDir: join(basePath, 'responses') });
  await ask();
  expect((await ask()).replayed).toBe(true);
  writeFileSync(join(basePath, 'scripted.mjs'), `${SCRIPTED}\n`);
  expect((await ask()).replayed).toBeUndefined();
});

test.each(['promptfoo:no-such-provider', 'promptfoo:file://absent.mjs'])(
  '%s is bad input',
  async (id) => {
    await expect(openModel(id, { basePath })).rejects.toMatchObject({ name: 'InputError' });
  },
);
