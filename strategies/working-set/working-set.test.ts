import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { countMessages } from '../../core/tokens.ts';
import { historyFault } from '../../core/validity.ts';
import { createContext } from '../../runtime/index.ts';
import { filler, probe } from '../../test/support/conversations.ts';
import { play } from '../../test/support/harness.ts';
import { histories } from '../../test/support/histories.ts';
import { assistant, call, result, system, user } from '../../test/support/vendor-fixtures.ts';

const RULE = 'Never touch the lock file.';
const TASK = 'Now rename the billing helpers.';
const spell = (n) => [...String(n)].map((digit) => 'kqzxjvwpgb'[digit]).join('');

/** A file of small functions, whose every line of substance is its own. */
const fileOf = (name, functions = 30) =>
  Array.from({ length: functions }, (_, n) => [
    `function ${name}Step${spell(n)}(ledger${spell(n)}) {`,
    `  return ledger${spell(n)}.settle(${name}Rate${spell(n)}, ${name}Margin${spell(n)});`,
    '}',
    '',
  ]).flat();
const numbered = (lines) => lines.map((line, index) => `${index + 1}\t${line}`).join('\n');
const step = (id, name, input, output) => [
  assistant(null, call(id, name, JSON.stringify(input))),
  result(id, output),
];
const NAMES = [
  'alpha',
  'bravo',
  'cedar',
  'delta',
  'eagle',
  'frost',
  'grape',
  'hotel',
  'ivory',
  'joker',
];
const reads = (names, tool = 'open') =>
  names.flatMap((name) => step(name, tool, { where: `src/${name}.js` }, numbered(fileOf(name))));
const opening = [system('Be exact.'), user(RULE), assistant('Understood.'), user(TASK)];

/** Every request of an agent with this history. */
async function requestsOf(history, options, preset = 'working_set') {
  const [context, requests] = [createContext(preset, options), []];
  for (let end = 1; end <= history.length; end++) {
    const isCall =
      history[end - 1].role !== 'system' && (history[end]?.role ?? 'assistant') === 'assistant';
    if (isCall && history[end - 1].role !== 'assistant')
      requests.push({ end, sent: (await context.prepare(history.slice(0, end))).messages });
  }
  return requests;
}
const lastOf = async (history, window = 4000, preset = undefined) =>
  (await requestsOf(history, { window }, preset)).at(-1).sent;
const textOf = (messages) => messages.map(({ content }) => content ?? '').join('\n');

it('sends exactly the history while that fits, even after a pause', async () => {
  const history = [...opening, ...reads(NAMES)].map((message, index) => ({
    ...message,
    at: new Date(index * 3_600_000).toISOString(),
  }));
  const window = countMessages(history);
  for (const { end, sent } of await requestsOf(history, { window }))
    expect(sent).toEqual(history.slice(0, end));
  const { record } = await play(
    'working_set',
    { messages: [...history, assistant('Done.')] },
    { window },
  );
  expect(record.fired).toBe(false);
});

describe('past the window', () => {
  const history = [...opening, ...reads(NAMES)];

  it("keeps the user's words and the unread result, and tools' text in tools' messages", async () => {
    const sent = await lastOf(history);
    expect(sent.filter(({ content }) => content === RULE || content === TASK)).toEqual([
      user(RULE),
      user(TASK),
    ]);
    expect(sent.at(-1).content.startsWith(history.at(-1).content)).toBe(true);
    expect(textOf(sent.filter(({ role }) => role !== 'tool'))).not.toMatch(/ledger|Step/);
    expect(textOf(sent)).toContain('read the file or run the call again');
  });

  it('quotes whole lines under their file, with the right number after each gap', async () => {
    let checked = 0;
    for (const { sent } of await requestsOf(history, { window: 4000 })) {
      for (const part of sent.flatMap(({ content }) => content?.split('\n§ ').slice(1) ?? [])) {
        const [heading, ...lines] = part.split('\n');
        const file = fileOf(/src\/(\w+)\.js/.exec(heading)?.[1]);
        let at = Number.NaN;
        for (const line of lines) {
          if (line.startsWith('[')) at = Number(/line (\d+)/.exec(line)?.[1]) - 1;
          else if (line) expect([++checked, line]).toEqual([checked, file[at++]]);
          else at++;
        }
      }
    }
    expect(checked).toBeGreaterThan(100);
  });

  it.each(['open', 'view_document'])(
    'brings back an old file that the agent turns to, whatever its tool (%s)',
    async (tool) => {
      const [first, second] = [fileOf('alpha')[41], 'alphaMarginqq'];
      const names = ['', 'b', 'c'].flatMap((end) => NAMES.map((name) => name + end));
      const before = [...opening, ...reads(names, tool)];
      const edit = step(
        'e',
        'change',
        { where: 'src/alpha.js', old: first, new: '  return 0;' },
        'Done.',
      );
      const requests = await requestsOf([...before, ...edit], { window: 24_000 });
      const [last, next] = requests.slice(-2).map(({ sent }) => sent);
      expect(textOf(last)).not.toContain(second);
      expect(next.slice(0, last.length)).toEqual(last);
      expect(next.at(-1).content).toContain(second);
      expect(next.at(-1).content).toContain('§ src/alpha.js');
      expect(textOf(await lastOf([...before, ...edit], 24_000, 'recency'))).not.toContain(second);
    },
  );

  it.each([
    ['10:15 the kiln was hot', '11:20 the glaze cracked on shelf 77'],
    ['2023-Q4 the kiln was hot', '2024-Q1 the glaze cracked on shelf 77'],
    ['1041|the kiln was hot', '1042|the glaze cracked on shelf 77'],
    ['7\tthe kiln was hot', '8\tthe glaze cracked on shelf 77'],
    ['', `${'ab1,'.repeat(95)} the glaze cracked on shelf 77, ${'cd2,'.repeat(400)}`],
  ])('leaves data as it was, under the call that gave it (%s)', async (first, second) => {
    const log = step('l', 'get_log', { kiln: 4021, unit: 'C' }, `${first}\n${second}`);
    const messages = [
      ...opening,
      ...log,
      ...step('y', 'ls', {}, 'ok'),
      ...reads(NAMES),
      ...step('x', 'ls', {}, 'ok'),
      assistant('Read.'),
    ];
    const probes = [probe('p', 'Where has the glaze cracked?', ['shelf 77'])];
    const { cells } = await play('working_set', { messages, probes }, { window: 6000 });
    const sent = textOf(cells.p.sent);
    expect(sent).toMatch(/§ get_log 4021 C/);
    const line = sent.split('\n').find((own) => own.includes('shelf 77'));
    if (first) expect(line).toBe(second);
    else expect(second).toContain(line);
  });

  it('says so where a file has been written since the excerpt', async () => {
    const write = step('w', 'save', { where: 'src/alpha.js', text: 'one\ntwo\nthree' }, 'Saved.');
    const messages = [...opening, ...reads(NAMES), ...write, assistant('Saved.')];
    const probes = ['alpha', 'bravo'].map((name) =>
      probe(name, `Show ${name}Stepqq.`, [`${name}Stepqq`]),
    );
    const { cells } = await play('working_set', { messages, probes }, { window: 4000 });
    expect(textOf(cells.alpha.sent)).toContain(
      '§ src/alpha.js\n[open returned; may have changed since]',
    );
    expect(textOf(cells.bravo.sent)).toContain('§ src/bravo.js\n[open returned]');
  });

  it.each([user, system])(
    'keeps long orders whole, however long the work goes on (%#)',
    async (voice) => {
      const orders = voice(
        Array.from({ length: 80 }, (_, n) => `Rule ${n}: leave module ${spell(n)} alone.`).join(
          '\n',
        ),
      );
      const names = [...'abcdefgh'].flatMap((end) => NAMES.map((name) => name + end));
      const history = [
        ...opening,
        assistant('Go on.'),
        orders,
        ...reads(names),
        ...step('z', 'cat', {}, filler(5000)),
      ];
      expect(await lastOf(history)).toContainEqual(orders);
    },
  );

  it.each(['replay', 'once'])(
    "brings back what the user asks about, in a tool's message (%s)",
    async (mode) => {
      const fact = 'the spare key of the boathouse is with warden Okonjo';
      const told = step('n', 'notes', {}, `${filler(400, 1)}\n${fact}\n${filler(400, 2)}`);
      const messages = [
        ...opening,
        ...told,
        ...reads([...NAMES, ...NAMES.map((name) => `${name}b`)]),
        assistant('Read.'),
      ];
      const probes = [probe('p', 'Who has the spare key of the boathouse?', ['Okonjo'])];
      const { cells } = await play('working_set', { messages, probes }, { window: 4000, mode });
      const holders = cells.p.sent.filter(({ content }) => content?.includes(fact));
      expect(holders.map(({ role }) => role)).toEqual(['tool']);
    },
  );

  it("keeps both ends of a task that is too long to keep whole, in the user's own message", async () => {
    const middle = Array.from({ length: 60 }, (_, n) => filler(100, n)).join('\n\n');
    const task = user(
      `Port this module to the new ledger.\n\n${middle}\n\nLeave the public names as they are.`,
    );
    const sent = await lastOf([system('Be exact.'), task, ...reads(NAMES)]);
    const own = textOf(sent.filter(({ role }) => role === 'user'));
    expect(own).toMatch(
      /Port this module to the new ledger\..*\[….*\].*Leave the public names as they are\./s,
    );
  });
});

it('fits wherever recency does, in a valid request that ends as the history does', async () => {
  let fired = 0;
  const property = fc.asyncProperty(
    histories,
    fc.constantFrom(1200, 3000, 12_000),
    async (messages, window) => {
      const probes = [probe('p', 'What next?', ['unsaid'])];
      const [ours, theirs] = [
        await play('working_set', { messages, probes }, { window }),
        await play('recency', { messages, probes }, { window }),
      ];
      expect([ours.record.fired, ours.record.fault, ours.cells.p.fault]).toEqual([
        theirs.record.fired,
        theirs.record.fault,
        theirs.cells.p.fault,
      ]);
      expect(historyFault(ours.cells.p.sent)).toBeUndefined();
      expect(ours.cells.p.sent.at(-1).content).toContain('What next?');
      fired += Number(ours.record.fired);
    },
  );
  await fc.assert(property, { seed: 20261229, numRuns: 60 });
  expect(fired).toBeGreaterThan(30);
});
