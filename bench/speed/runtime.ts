import { join } from 'node:path';
import type { Message } from '../../core/message.ts';
import { countText } from '../../core/tokens.ts';
import { type Context, createContext } from '../../runtime/index.ts';
import { longSession } from './long-session.ts';
import { bytesIn, command, type Figure, fresh, ratio, SCRATCH } from './measure.ts';

const WINDOW = 32_000;
const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] as number;

async function microseconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) * 1000;
}

/** The calls that take the history from 950 messages to 1,050, on a context that has seen the rest. */
async function warm(
  context: Context,
  calls: Message[][],
  rebuilt: boolean,
): Promise<[number, number]> {
  const [ours, theirs]: [number[], number[]] = [[], []];
  for (const call of calls) {
    const isTimed = call.length >= 950;
    const history: Message[] = rebuilt && isTimed ? JSON.parse(JSON.stringify(call)) : call;
    const time = await microseconds(() => context.prepare(history));
    if (!isTimed) continue;
    ours.push(time);
    theirs.push(await microseconds(() => JSON.stringify(history)));
  }
  return [median(ours), median(theirs)];
}

export async function runtime(): Promise<Figure[]> {
  const out = join(SCRATCH, 'export');
  command(['bin/context-evals.js', 'export', 'hybrid', '--out', out]);
  const importing = (module: string): number =>
    median([1, 2, 3, 4, 5].map(() => fresh<number>('import-one.ts', module)));
  const megabytes = bytesIn(out) / 1e6;
  const figures = [
    {
      work: 'The exported hybrid',
      target: 'at most 5 MB',
      measured: `${megabytes.toFixed(1)} MB`,
      met: megabytes <= 5,
    },
    ratio(
      'Importing promptfoo, against it, ms',
      [importing('promptfoo'), importing(join(out, 'index.js'))],
      { least: 10 },
    ),
  ];

  const { messages } = longSession({ messages: 1050 });
  const calls = messages.flatMap(({ role }, index) =>
    role === 'assistant' ? [messages.slice(0, index)] : [],
  );
  for (const [preset, window] of [
    ['hybrid', WINDOW],
    ['hybrid', 4e6],
    ['sliding_window', 4e6],
  ] as const) {
    for (const rebuilt of [false, true]) {
      const work = `${preset} in ${window}, 1,000 ${rebuilt ? 'rebuilt ' : ''}messages: prepare against JSON.stringify, µs`;
      figures.push(
        ratio(work, await warm(createContext(preset, { window }), calls, rebuilt), { most: 2 }),
      );
    }
  }

  const short = calls.map((call) =>
    call.map((one) => ({ ...one, content: one.content?.slice(0, 100) ?? null })),
  );
  const brief = await warm(createContext('hybrid', { window: WINDOW }), short, true);
  figures.push(
    ratio('The same for hybrid, with each text cut to 100 characters', brief, { most: 2 }),
  );

  let counted = 0;
  const countTokens = (text: string): number => {
    counted += text.length;
    return countText(text);
  };
  const context = createContext('hybrid', { window: WINDOW, countTokens });
  const shares: number[] = [];
  for (const history of calls) {
    const { state } = history.length >= 950 ? context : { state: undefined };
    counted = 0;
    if (state)
      await createContext('hybrid', { window: WINDOW, countTokens, state }).prepare(history);
    if (state) shares.push(counted / JSON.stringify(history).length);
    await context.prepare(history);
  }
  const [typical, most] = [median(shares), Math.max(...shares)].map(
    (share) => `${(100 * share).toFixed(1)}%`,
  );
  const work = 'The share of that history that a call from restored state counts';
  return [...figures, { work, measured: `median ${typical}, at most ${most}` }];
}
