import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Session } from '../../core/dataset.ts';
import type { Message } from '../../core/message.ts';
import { seededRandom } from '../../core/random.ts';
import { sessionOf, stretches } from './long-session.ts';
import { command, type Figure, fresh, ratio, readJson, SCRATCH } from './measure.ts';

type Found = Record<'ms' | 'needs', number>;

const PRESETS = ['full_history', 'sliding_window', 'hybrid'];

/** Each call also quotes the ends of two earlier results, as an edit does. */
function quoting(body: Message[]): Message[] {
  const random = seededRandom(body.length);
  const seen: string[] = [];
  return body.map((message) => {
    if (message.role === 'tool') seen.push(message.content?.slice(-200) ?? '');
    if (!message.tool_calls || seen.length === 0) return message;
    const tool_calls = message.tool_calls.map((call) => {
      const input = {
        ...JSON.parse(call.function.arguments),
        old: [random.pick(seen), random.pick(seen)],
      };
      return { ...call, function: { ...call.function, arguments: JSON.stringify(input) } };
    });
    return { ...message, tool_calls };
  });
}

function saved(name: string, value: unknown): string {
  const path = join(SCRATCH, name);
  writeFileSync(path, JSON.stringify(value));
  return path;
}

export function needs(): Figure[] {
  const [warmUp = [], ...parts] = stretches(11, { messages: 400 });
  const [short, long] = [parts, [parts.flat()]].map((bodies, index) =>
    saved(
      `needs-${index}.json`,
      [warmUp, ...bodies].map((body) => sessionOf(quoting(body))),
    ),
  ) as [string, string];
  const [few, many] = [short, long].map((file) => fresh<Found>('needs-one.ts', file)) as [
    Found,
    Found,
  ];

  const [, ...sessions] = readJson<Session[]>(short);
  const file = saved('needs-run.json', {
    version: 1,
    sessions: sessions.map(({ tools, messages }, index) => ({ id: `s${index}`, tools, messages })),
  });
  const flags = [
    '--presets',
    PRESETS.join(),
    '--window',
    '4000000',
    '--out',
    join(SCRATCH, 'needs'),
  ];
  const run = command(['bin/context-evals.js', 'run', file, ...flags]).ms;
  const own = fresh<Found>('needs-one.ts', short, ...PRESETS).ms * sessions.length;
  return [
    ratio(`Finding ${many.needs} needs in 4,000 messages against 400, ms`, [many.ms, few.ms], {
      most: 15,
    }),
    ratio('A run of three presets against the same without its needs, ms', [run, run - own], {
      most: 1.3,
    }),
  ];
}
