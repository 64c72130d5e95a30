import { expect, it } from 'vitest';
import { textOf } from '../../core/message.ts';
import { countMessages } from '../../core/tokens.ts';
import { smallSession } from '../../test/support/conversations.ts';
import { play } from '../../test/support/harness.ts';
import { user } from '../../test/support/vendor-fixtures.ts';

const session = smallSession('s', { turns: 12, resultTokens: 800 });
const lastTurn = (messages) =>
  messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
const forQuestions = (answer) => (messages) =>
  /^W.*\?$/.test(messages.at(-1).content) ? answer(messages) : lastTurn(messages);

it.each([
  ['as it was', (messages) => messages],
  ['in copies', (messages) => JSON.parse(JSON.stringify(messages))],
  ['in one message', (messages) => [user(messages.map(textOf).join('\n'))]],
])('charges a strategy that sends the history only for a probe, %s', async (_, answer) => {
  const { record, cells } = await play(forQuestions(answer), session);
  expect([cells.port.kept, record.retrievedTokens]).toEqual([true, undefined]);
  expect(cells.port.retrievedTokens / countMessages(session.messages)).toBeCloseTo(1, 1);
});

it('charges for an old message that takes the place of a larger one', async () => {
  const swap = (messages) =>
    messages.at(-1).content?.endsWith('?') ? [messages[1], messages.at(-1)] : lastTurn(messages);
  const { cells } = await play(swap, session);
  expect(cells.port.retrievedTokens).toBe(countMessages([session.messages[1]]));
});

it.each([
  'full_history',
  'no_history',
  'sliding_window',
  'turn_window',
  'recency',
  'clear_tool_outputs',
  'observation_truncation',
  'compaction',
])('charges %s nothing', async (name) => {
  for (const mode of ['replay', 'once']) {
    const { cells } = await play(name, session, {
      mode,
      ...(name === 'recency' && { window: 3000 }),
    });
    expect([cells.port.status, cells.port.retrievedTokens]).toEqual(['ok', undefined]);
  }
});
