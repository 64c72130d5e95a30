import * as fc from 'fast-check';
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
