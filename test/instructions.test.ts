import { expect, test } from 'vitest';
import { project } from './support/project.ts';

const RULE = 'Never touch <b>vendor</b> | *anything* in it.';
const chat = (...texts) =>
  texts.flatMap((content) => [
    { role: 'user', content },
    { role: 'assistant', content: 'Done.' },
  ]);

test("reports how long each preset kept the user's own instructions", async () => {
  const { cli, read } = project({
    'logs/a.json': chat('Hello.', RULE, 'Next.', 'More.', 'Last.'),
    'logs/b.json': chat('Good day.', 'Go on.', 'Always answer in French.'),
    'short.mjs': 'export default (messages) => messages.slice(-3);',
  });
  const { code } = await cli('run logs --presets full_history,short.mjs --out out'.split(' '));
  expect(code).toBe(0);

  const [full, short] = JSON.parse(read('out/summary.json')).presets.map((one) => one.instructions);
  expect(full).toMatchObject({ inView: { n: 2, value: 1 }, left: 0, callsBeforeLeaving: null });
  expect(short).toMatchObject({
    inView: { n: 2, sessions: 2, value: 0.75 },
    left: 1,
    callsBeforeLeaving: 2,
  });
  expect(read('out/analysis.md')).toContain(
    '| short | Never touch \\<b\\>vendor\\</b\\> \\| \\*anything\\* in it. | a | 2 | 4 |',
  );
  expect(read('out/report.html')).toContain('>Never touch &#60;b&#62;vendor');
});
