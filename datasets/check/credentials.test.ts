import { expect, test } from 'vitest';
import { describeCredentials, findCredentials, redactSessions } from './credentials.ts';

const BODY = 'Qx7Lm2Zp'.repeat(5);
const pem = (edge) => `-----${edge} RSA PRIVATE ${'KEY'}-----`;
const sessionWith = (text) => ({
  id: 's',
  tools: [{ type: 'function', function: { name: 'sh', description: text } }],
  messages: [
    { role: 'user', content: `Use this:\n${text}` },
    {
      role: 'assistant',
      content: null,
      tool_calls: [
        {
          id: 'a',
          type: 'function',
          function: { name: 'sh', arguments: JSON.stringify({ text: `\n${text}` }) },
        },
      ],
      opaque: { vendor: 'v', blocks: [{ thinking: text }] },
    },
  ],
  probes: [{ id: 'p', question: text }],
});

test.each([
  ['Anthropic key', `sk-${'ant'}-${BODY}`],
  ['API key', `sk-${'proj'}-${BODY}`],
  ['GitHub token', `gh${'p'}_${BODY}`],
  ['private key', `${pem('BEGIN')}\n${BODY}\n${BODY}\n${pem('END')}`],
  ['private key', `${pem('BEGIN')}\n${BODY}\n${BODY}`],
  ['password in a URL', `postgres://app:${BODY}@localhost/db`],
  ['authorization header', `Authorization: Bearer ${BODY}`],
  ['password or secret', `{"password": "${BODY}"} and later just ${BODY}`],
  ['password or secret', `DB_PASSWORD=${BODY}`],
])('names a %s, and replaces it everywhere with one stand-in', (kind, text) => {
  const sessions = [sessionWith(text)];
  const found = findCredentials(sessions);
  expect(describeCredentials(found, 9)).toBe(
    `1 possible credential: ${kind} in session "s", tool schemas`,
  );
  const [clean] = redactSessions(sessions, found);
  expect(JSON.stringify(clean)).not.toMatch(/Qx7|REDACTED-2/);
  expect(clean).toEqual(sessionWith(clean.probes[0].question));
});

test.each([
  'const apiKey = config.key2Name;',
  'password: process.env.PASSWORD',
  'the task-runner-configuration-for-2026 file',
  'input_tokens: 123456789',
  'API_KEY=your-key-here-123',
])('leaves alone: %s', (text) => {
  expect(findCredentials([sessionWith(text)])).toEqual([]);
});
