import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { countMessages } from '../../core/tokens.ts';
import { createContext } from '../../runtime/index.ts';
import { filler, probe, toolTurns } from '../../test/support/conversations.ts';
import { play } from '../../test/support/harness.ts';
import { histories } from '../../test/support/histories.ts';
import { assistant, call, result, system, user } from '../../test/support/vendor-fixtures.ts';

const probes = [probe('p', 'What next?', ['unsaid'])];
const oneTurn = [
  system('Be exact.'),
  user('Look at every part.'),
  ...toolTurns(60, { resultTokens: 100 }).filter((one) => one.tool_calls || one.role === 'tool'),
];

describe('recency', () => {
  it('changes nothing while the history fits', async () => {
    const { record } = await play('recency', { messages: oneTurn, probes }, { window: 20_000 });
    expect(record.fired).toBe(false);
  });

  it.each([0.55, 0.8])('drops to %d of the room in batches, inside one turn', async (share) => {
    const context = createContext([{ recency: { share } }], { window: 2000 });
    let [previous, batches] = [[], 0];
    for (let end = 2; end <= oneTurn.length; end += 2) {
      const { messages } = await context.prepare(oneTurn.slice(0, end));
      const size = countMessages(messages);
      expect([messages[0], messages.at(-1)]).toEqual([oneTurn[0], oneTurn[end - 1]]);
      expect(size).toBeLessThanOrEqual(2000);
      if (messages.length < previous.length + 2) {
        batches++;
        expect(Math.abs(size - 2000 * share)).toBeLessThan(150);
      } else expect(messages.slice(0, previous.length)).toEqual(previous);
      previous = messages;
    }
    expect(batches).toBeGreaterThan(2);
  });

  it.each([
    ['a result', [assistant(null, call('a')), result('a', `start ${filler(5000)}`)]],
    ['a pasted text', [assistant('Yes.'), user(`start ${filler(5000)}`)]],
    [
      "a call's arguments",
      [assistant(null, call('a', 'write', JSON.stringify(filler(5000)))), result('a', 'start')],
    ],
    ['an image', [assistant(null, call('a')), { ...result('a', 'start'), attached: 5000 }]],
  ])('shortens %s that alone would not fit', async (_, large) => {
    const messages = [system('Be exact.'), user('Go.'), ...large, assistant('Done.')];
    const { record, cells } = await play('recency', { messages, probes }, { window: 1000 });
    expect([record.status, cells.p.status]).toEqual(['ok', 'ok']);
    expect(cells.p.sent.some(({ content }) => content?.startsWith('start'))).toBe(true);
  });

  it('never overflows, nor makes an invalid request', async () => {
    const modes = fc.constantFrom('replay', 'once');
    const windows = fc.integer({ min: 600, max: 6000 });
    const property = fc.asyncProperty(histories, modes, windows, async (messages, mode, window) => {
      const { record, cells } = await play('recency', { messages, probes }, { mode, window });
      expect([record.fault, cells.p.fault]).toEqual([undefined, undefined]);
    });
    await fc.assert(property, { seed: 3, numRuns: 30 });
  });
});
