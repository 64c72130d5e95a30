import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { historyFault } from '../core/validity.ts';
import { probe } from '../test/support/conversations.ts';
import { play } from '../test/support/harness.ts';
import { histories } from '../test/support/histories.ts';
import { PRESET_NAMES, STRATEGIES } from './catalogue.ts';
import { ADAPTERS } from './peers/index.ts';
import { VENDOR_STRATEGIES } from './vendor/index.ts';

/** Its defaults, or every count that it has set small, so that it fires early and cuts close. */
function specs(name) {
  const shape = STRATEGIES[name]?.settings.shape ?? {};
  const counts = Object.keys(shape).filter(
    (key) => shape[key].safeParse(4).success && !key.includes('tokens'),
  );
  const small = fc.record(
    Object.fromEntries(counts.map((key) => [key, fc.integer({ min: 1, max: 4 })])),
  );
  return fc.oneof(fc.constant({}), small).map((settings) => [{ [name]: settings }]);
}

const probes = [probe('p', 'What next?', ['unsaid'])];

// Another library's code may be invalid by design.
// The vendors' presets need their APIs, and have a property test of their own.
describe.each(PRESET_NAMES.filter((name) => !(name in ADAPTERS || name in VENDOR_STRATEGIES)))(
  '%s',
  (name) => {
    it('always yields a valid request that keeps the system prompt and every unread result', async () => {
      const property = fc.asyncProperty(
        specs(name),
        histories,
        fc.constantFrom('replay', 'once'),
        async (spec, messages, mode) => {
          const { record, cells } = await play(spec, { messages, probes }, { mode });
          expect([record.fault, cells.p.fault]).toEqual([undefined, undefined]);
          const { sent } = cells.p;
          expect(historyFault(sent)).toBeUndefined();
          expect(sent.at(-1).content).toContain('What next?');
          if (messages[0].role === 'system') expect(sent[0]).toBe(messages[0]);
          const last = messages.findLast(({ role }) => role === 'assistant');
          if (last?.tool_calls && name !== 'no_history') {
            const results = sent.slice(sent.indexOf(last)).filter(({ role }) => role === 'tool');
            expect(results).toHaveLength(last.tool_calls.length);
            expect(results.map(({ content }) => content).join()).not.toContain('cleared');
          }
        },
      );
      await fc.assert(property, { seed: 20261225, numRuns: 25 });
    });

    it('does not depend on messages that come later', async () => {
      const property = fc.asyncProperty(
        specs(name),
        histories,
        histories,
        async (spec, messages, later) => {
          const asked = [probe('p', 'What next?', ['unsaid'], { after: messages.length - 1 })];
          const short = await play(spec, { messages, probes: asked });
          const long = await play(spec, {
            messages: [...messages, ...later.filter(({ role }) => role !== 'system')],
            probes: asked,
          });
          expect(long.cells.p.sent).toEqual(short.cells.p.sent);
        },
      );
      await fc.assert(property, { seed: 7, numRuns: 6 });
    });
  },
);
