import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { historyFault } from '../core/validity.ts';
import { filler, probe } from '../test/support/conversations.ts';
import { play } from '../test/support/harness.ts';
import { histories, specs } from '../test/support/histories.ts';
import { PRESET_NAMES } from './catalogue.ts';
import { loadPreset } from './load-preset.ts';
import { PEERS } from './peers/index.ts';
import { VENDOR_STRATEGIES } from './vendor/index.ts';

const probes = [probe('p', 'What next?', ['unsaid'])];

// Another library's code may be invalid by design.
// The vendors' presets need their APIs, and have a property test of their own.
describe.each(PRESET_NAMES.filter((name) => !(name in PEERS || name in VENDOR_STRATEGIES)))(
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

    it('keeps no trace of another session, or of another probe', async () => {
      const other = probe('other', `I always want a kernel patch. ${filler(900, 5)}`, ['unsaid']);
      const property = fc.asyncProperty(
        specs(name),
        histories,
        histories,
        async (strategies, messages, earlier) => {
          const run = { window: ['hybrid', 'working_set'].includes(name) ? 3000 : 1e6 };
          const alone = await play(strategies, { messages, probes }, run);
          const used = await loadPreset({ strategies });
          await play(used, { messages: earlier, probes }, run);
          const second = await play(used, { messages, probes: [other, ...probes] }, run);
          expect(second.cells.p.sent).toEqual(alone.cells.p.sent);
        },
      );
      await fc.assert(property, { seed: 7, numRuns: 6 });
    });
  },
);
