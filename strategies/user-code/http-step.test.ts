import { describe, expect, it } from 'vitest';
import { probe, toolTurns } from '../../test/support/conversations.ts';
import { play } from '../../test/support/harness.ts';
import { project } from '../../test/support/project.ts';
import { strategyServer } from '../../test/support/strategy-server.ts';
import { assistant, system, user } from '../../test/support/vendor-fixtures.ts';
import { loadPreset } from '../load-preset.ts';

const session = { messages: [system('S'), user('Hi'), assistant('OK.')] };
const isGreeting = ({ messages }) => messages[1]?.content === 'Hello.';

async function open(answer, { query = '', settings } = {}) {
  const server = await strategyServer(answer);
  const preset = await loadPreset({ preset: `http://${server.host}/trim${query}`, settings });
  return { ...server, strategy: preset.steps[0].strategy };
}

const afterGreeting = (answer) => (body, response) =>
  isGreeting(body) ? body : answer(body, response);

describe('a strategy behind an address', () => {
  it('sees none of our fields, and leaves us our own messages', async () => {
    const { strategy, requests } = await open(({ messages }) => ({
      messages: [system('Note'), ...messages.slice(1)],
    }));
    const ours = toolTurns(2).map((message) => ({ ...message, tag: 'preserve' }));
    const context = { window: 500, state: {}, memo: {} };
    const output = await strategy(ours, context);
    expect(requests[1].body).toEqual({ messages: toolTurns(2), window: 500, state: {} });
    expect(output.map((one) => ours.indexOf(one))).toEqual([-1, ...[...ours.keys()].slice(1)]);
    expect((await strategy(ours, context))[0]).toBe(output[0]);
  });

  it('has a state of its own for each probe, and may persist', async () => {
    const { strategy } = await open(({ messages, state: { log = '' } }) => ({
      messages: [system(`${messages[0].content}[${log}]`), ...messages.slice(1)],
      state: { log: log + messages.at(-1).content },
      persists: true,
    }));
    const probes = [probe('a', 'First?', ['S']), probe('b', 'Second?', ['S'])];
    const { cells } = await play(strategy, { ...session, probes });
    expect([cells.a, cells.b].map(({ sent }) => sent[0].content)).toEqual(['S[][Hi]', 'S[][Hi]']);
  });

  it('may stand in a preset file, and end as a file would', async () => {
    const { host } = await strategyServer((body) => body);
    const { dir } = project({
      'p.yaml': `version: 1\nstrategies:\n  - http://${host}/a.py?k=1: { timeout: 5 }\n`,
    });
    const { strategies } = await loadPreset({ preset: 'p.yaml' }, { baseDir: dir });
    expect(strategies).toEqual([{ [`${host}/a.py`]: {} }]);
    expect((await loadPreset({ preset: `http://${host}/a.json` })).name).toBe(`${host}/a.json`);
  });

  const sending = (status, text, headers) => (_body, response) => {
    response.writeHead(status, headers).end(text);
  };
  it.each([
    ['status 500: "no\\u001b[2J"', 'error', sending(500, 'no\x1b[2J')],
    ['a redirect (307)', 'error', sending(307, '', { location: '/other' })],
    ['larger than 64 MiB', 'error', sending(200, Buffer.alloc(65 * 2 ** 20))],
    ['connection failed (ECONNRESET)', 'error', (_body, response) => void response.destroy()],
    ['is not JSON: "<p>"', 'invalid', sending(200, '<p>')],
    ['no valid `messages`', 'invalid', ({ messages }) => messages],
    ['no valid `state`', 'invalid', (body) => ({ ...body, state: 3 })],
    ['message 0 of its output is 3', 'invalid', () => ({ messages: [3] })],
    ['`persists` has changed', 'invalid', (body) => ({ ...body, persists: true })],
  ])('has its fault named: %s', async (cause, status, answer) => {
    const { strategy, requests } = await open(afterGreeting(answer));
    const { record } = await play(strategy, session);
    expect(record).toMatchObject({ status, fault: expect.stringContaining(cause) });
    expect(requests).toHaveLength(2);
  });

  it('is waited for once, where its reply never ends', async () => {
    const stalling = afterGreeting((_body, response) => void response.write('{'));
    const { strategy } = await open(stalling, { settings: { timeout: 0.5 } });
    expect((await play(strategy, session)).record.fault).toContain('did not answer within 0.5 s');
    expect((await play(strategy, session)).record.fault).toContain('not run, since earlier');
  });

  it('is refused before the run, without its secrets', async () => {
    const { host, close } = await strategyServer((_body, response) => {
      response.writeHead(404).end(response.req.url);
    });
    const expectRefusal = async (config, cause) => {
      const { name, message } = await loadPreset(config).catch((error) => error);
      expect([name, message]).toEqual(['InputError', expect.stringContaining(cause)]);
      expect(message).not.toContain('SECRET');
    };
    const preset = `http://me:SECRET@${host}/trim?key=SECRET`;
    await expectRefusal({ preset }, 'status 404');
    await expectRefusal({ preset, settings: { timeot: 1 } }, 'timeot');
    await expectRefusal({ preset: 'http://me:SECRET@' }, 'is not valid');
    close();
    await expectRefusal({ preset }, 'ECONNREFUSED');
  });
});
