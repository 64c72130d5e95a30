import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../core/errors.ts';
import { historyFault } from '../../../core/validity.ts';
import { readValid } from '../../../test/fixtures/datasets/client-logs.ts';
import { fixture } from '../../../test/fixtures/datasets/scratch.ts';
import { sessionSchema } from '../../schema.ts';
import { importTranscript, slimRecord } from '../index.ts';

const SAMPLES = JSON.parse(readFileSync(fixture('client-samples.json'), 'utf8'));
const JUNK = [undefined, null, '', ' ', 'x', -1, 0.5, 1e30, true, [], [null], {}, [{}]];

/** Every object or list in the value, with each of its keys. */
const slotsOf = (value) =>
  typeof value === 'object' && value !== null
    ? Object.keys(value).flatMap((key) => [[value, key], ...slotsOf(value[key])])
    : [];

test.each(Object.keys(SAMPLES))(
  'a damaged %s log gives a sound dataset or a clear error',
  async (name) => {
    const changes = fc.array(fc.tuple(fc.nat(), fc.constantFrom(...JUNK)), { maxLength: 4 });
    const property = fc.property(changes, (list) => {
      const damaged = structuredClone(SAMPLES[name]);
      const slots = slotsOf(damaged);
      for (const [at, junk] of list) {
        const [holder, key] = slots[at % slots.length];
        holder[key] = junk;
      }
      const parsed = JSON.parse(JSON.stringify(damaged));
      const value = Array.isArray(parsed) ? parsed.map(slimRecord) : parsed;
      try {
        for (const session of importTranscript({ path: 'a', value, placeOf: () => 'a' }).sessions) {
          expect(historyFault(session.messages)).toBeUndefined();
          expect(
            sessionSchema.safeParse(JSON.parse(JSON.stringify(session))).error,
          ).toBeUndefined();
        }
      } catch (error) {
        if (!(error instanceof InputError) || list.length === 0) throw error;
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 200, examples: [[[]]] });
  },
);

const DATA = process.env.CONTEXT_EVALS_TEST_DATA;
describe.skipIf(!DATA)('public logs (skipped without CONTEXT_EVALS_TEST_DATA)', () => {
  test.each([
    ['logs/codex/019d7e48-96e2.jsonl.gz', 314, 43_560_513, 116_340, 2],
    ['logs/opencode', 117, 7_288_938, 79_084, 1],
    ['logs/gemini-cli', 47, 1_789_942, 14_113, 0],
    ['logs/atif', 9, 6722, 770, 1],
    ['cases/logs/forked-sessions', 4, 40_500, 80, 0],
  ])('%s bills what its raw records add up to', async (name, ...expected) => {
    const { sessions } = await readValid(join(DATA, '..', name));
    const usages = sessions
      .flatMap(({ messages, recorded }) => [...messages, ...(recorded.otherCalls ?? [])])
      .flatMap(({ usage }) => usage ?? []);
    const sum = (list, key) => list.reduce((total, item) => total + item[key], 0);
    const compactions = sum(
      sessions.map(({ recorded }) => recorded),
      'compactions',
    );
    expect([usages.length, sum(usages, 'input'), sum(usages, 'output'), compactions]).toEqual(
      expected,
    );
  });
});
