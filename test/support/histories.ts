import * as fc from 'fast-check';
import { STRATEGIES } from '../../strategies/catalogue.ts';
import { filler } from './conversations.ts';
import { assistant, call, result, system, user } from './vendor-fixtures.ts';

const TEXTS = [
  'Ok.',
  '{{ env.HOME }} $& {#',
  '上下文'.repeat(40),
  filler(60, 1),
  filler(500, 2),
  filler(4500, 3),
  filler(11_000, 4),
];
const text = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom(...TEXTS.slice(0, 5)) },
  fc.constantFrom(...TEXTS),
);
const toolStep = fc
  .tuple(
    fc.option(text),
    fc.array(fc.tuple(fc.constantFrom('a', 'b', 'c'), fc.oneof(text, fc.constant(''))), {
      minLength: 1,
      maxLength: 7,
    }),
  )
  .map(([said, calls]) => [
    assistant(said, ...calls.map(([id]) => call(id))),
    ...calls.map(([id, output]) => result(id, output)),
  ]);
const step = fc.oneof(
  text.map((said) => [user(said)]),
  text.map((said) => [assistant(said)]),
  toolStep,
  toolStep,
);

/** Valid histories with repeated ids, parallel calls, empty results, stray tags and odd openings. */
export const histories = fc
  .tuple(fc.boolean(), fc.array(step, { minLength: 1, maxLength: 24, size: 'max' }), fc.boolean())
  .map(([prompt, steps, tags]) =>
    [...(prompt ? [system('Be exact.')] : []), ...steps.flat()].map((message, index) =>
      Object.freeze({ ...message, ...(tags && { tag: index % 3 ? 'expirable' : 'preserve' }) }),
    ),
  );

/** A preset on its defaults, or with every count small, so that it fires early and cuts close. */
export function specs(name) {
  const shape = STRATEGIES[name]?.settings.shape ?? {};
  const counts = Object.keys(shape).filter(
    (key) => shape[key].safeParse(4).success && !key.includes('tokens'),
  );
  const small = fc.record(
    Object.fromEntries(counts.map((key) => [key, fc.integer({ min: 1, max: 4 })])),
  );
  return fc.oneof(fc.constant({}), small).map((settings) => [{ [name]: settings }]);
}
