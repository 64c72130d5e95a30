import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { closePreset, loadPreset } from '../../strategies/load-preset.ts';
import { probe } from '../../test/support/conversations.ts';
import { play } from '../../test/support/harness.ts';
import { project } from '../../test/support/project.ts';
import { assistant, call, result, system, user } from '../../test/support/vendor-fixtures.ts';

const EVERYTHING = { depth: null, showHidden: true, getters: true, maxStringLength: null };

/** Two of these are alike until their last reply, which in one of them has a need. */
const ending = (used) => ({
  messages: [
    system('Be exact.'),
    user('The order is ord-77120.'),
    assistant('Noted.'),
    user('Look it up.'),
    assistant(null, call('a', 'look', JSON.stringify({ used }))),
    result('a', `LATER ${used}`),
  ],
  probes: [probe('p', `LATER, what of ${used}?`, [used])],
});

/** `seen` gives all that the strategy could reach, a call at a time. */
async function expectNoForesight(preset, seen) {
  const needy = await play(preset, ending('ord-77120'));
  const idle = await play(preset, ending('nothing'));
  expect([needy.record.needs.needs, idle.record.needs.needs]).toEqual([1, 0]);
  const [first, second, asked, ...other] = seen();
  expect(other.slice(0, 2)).toEqual([first, second]);
  expect(second).toContain('Look it up.');
  expect(first).not.toContain('Look it up.');
  expect(first + second).not.toContain('LATER');
  expect(asked).toContain('LATER');
}

it('gives a strategy in this process nothing that depends on later messages', async () => {
  const seen = [];
  const spy = (...given) => {
    seen.push(inspect(given, EVERYTHING));
    return given[0];
  };
  await expectNoForesight(spy, () => seen);
});

it.each([
  [
    'spy.mjs',
    `import { appendFileSync } from 'node:fs';
    import { inspect } from 'node:util';
    export default (...given) => {
      const text = inspect(given, ${JSON.stringify(EVERYTHING)});
      appendFileSync(new URL('seen', import.meta.url), JSON.stringify(text) + '\\n');
      return given[0];
    };`,
  ],
  [
    'spy.py:sliding_window',
    `import os
def sliding_window(messages, *rest, **named):
    with open(os.path.join(os.path.dirname(__file__), "seen"), "a") as seen:
        print(repr((messages, rest, named)), file=seen)
    return messages
`,
  ],
])('gives %s nothing that depends on later messages', async (name, code) => {
  const { dir } = project({ [name.split(':')[0]]: code });
  const preset = await loadPreset({ preset: name }, { baseDir: dir });
  onTestFinished(() => closePreset(preset));
  await expectNoForesight(preset, () => readFileSync(join(dir, 'seen'), 'utf8').split('\n'));
});
