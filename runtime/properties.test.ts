import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { findSheet, scaleFor } from '../core/pricing/prices.ts';
import { COMBINATIONS } from '../strategies/catalogue.ts';
import { PORTABLE } from '../strategies/portable.ts';
import { complete, measured, sent } from '../test/support/agent.ts';
import { filler } from '../test/support/conversations.ts';
import { histories, specs } from '../test/support/histories.ts';
import { assistant, user } from '../test/support/vendor-fixtures.ts';
import { createContext } from './index.ts';

const TOOLS = [{ type: 'function', function: { name: 'look', description: filler(80) } }];
const NEW_TOPIC = user(
  'I always want a recipe for plum dumplings, in order to feed the very large family.',
);

/** With a change of topic, and with pauses of which some outlast the prompt cache. */
const sessions = fc
  .tuple(histories, histories, fc.constantFrom(undefined, TOOLS), fc.integer({ min: 0, max: 400 }))
  .map(([first, second, tools, pause]) => {
    const rest = second.filter(({ role }) => role !== 'system');
    const messages = [
      ...first,
      NEW_TOPIC,
      assistant('Yes.'),
      ...rest,
      user('And?'),
      assistant('Done.'),
    ];
    const at = (index) => new Date(index * pause * 1000).toISOString();
    return { tools, messages: messages.map((message, index) => ({ ...message, at: at(index) })) };
  });

const chain = (...strategies) => [
  strategies.map((spec) => Object.keys(spec)).join('+'),
  fc.constant(strategies),
];
const clearing = { clear_tool_outputs: { trigger: 500, keep: 1 } };

it.each([
  ...Object.keys({ ...PORTABLE, ...COMBINATIONS }).map((name) => [name, specs(name)]),
  chain({ stable_cap: { tokens: 200 } }, { hybrid: { budget: 2500 } }),
  chain({ compaction: { trigger: 2000, keep: 4 } }, { hybrid: { budget: 2500 } }),
  chain({ compaction: { trigger: 6000, keep: 4 } }, { working_set: { budget: 2500 } }),
  chain(clearing, { history_retrieval: { turns: 1, matches: 1 } }),
  chain(clearing, { selective_deletion: { keep: 2 } }, { user_profile: {} }),
])('%s sends what the harness measured, also from JSON', async (name, presets) => {
  const windows = ['working_set', 'hybrid', 'recency'].includes(name)
    ? [2000, 6000, 20_000]
    : [1e6, 1e6, 40_000];
  let fired = false;
  const property = fc.asyncProperty(
    presets,
    sessions,
    fc.constantFrom(...windows),
    fc.constantFrom(undefined, 'claude-sonnet-5-5'),
    async (strategies, session, window, id) => {
      const run = { window, scale: scaleFor(id ?? ''), prices: findSheet(id ?? '') };
      const harness = await measured({ strategies }, session, run);
      fired ||= harness.fired;
      const create = (state) =>
        createContext(strategies, { window, model: { id, complete }, state });
      expect(await sent(create, session, { restore: false })).toEqual(harness.requests);
      expect(await sent(create, session, { restore: true })).toEqual(harness.requests);
    },
  );
  await fc.assert(property, {
    seed: 20261229,
    numRuns: /hybrid|working_set/.test(name) ? 10 : 5,
    endOnFailure: true,
  });
  expect(fired).toBe(name !== 'full_history');
});
