import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadDataset } from '../../datasets/load.ts';
import { type Figure, fresh, ratio, SCRATCH } from './measure.ts';

const WINDOW = '32000';

/** The slowest call of working_set on a folder of logs. Each time is the least of three fresh processes. */
export async function slowest([folder]: string[]): Promise<Figure[]> {
  if (!folder) return [{ work: 'The slowest prepare', measured: 'skipped: name a folder of logs' }];
  const { sessions } = await loadDataset(folder, { plant: 0 });
  const file = join(SCRATCH, 'slowest.json');
  const histories = sessions
    .filter(({ recorded }) => !recorded?.parent)
    .map(({ messages }) =>
      messages.map(({ role, content, tool_calls, tool_call_id }) => ({
        role,
        content,
        tool_calls,
        tool_call_id,
      })),
    );
  writeFileSync(file, JSON.stringify(histories));
  const timesOf = (work: string): number[] => {
    const runs = [1, 2, 3].map(() => fresh<number[]>('slowest-one.ts', file, WINDOW, work));
    return (runs[0] ?? []).map((_, call) => Math.min(...runs.map((run) => run[call] as number)));
  };
  const [loading = 0, counting = 0] = timesOf('count');
  const calls = timesOf('working_set')
    .slice(1)
    .sort((a, b) => a - b);
  const at = (share: number): number => calls[Math.floor(share * (calls.length - 1))] as number;
  return [
    ratio(
      "working_set's slowest prepare, against a new process's count of the window, ms",
      [at(1), loading + counting],
      { most: 3 },
    ),
    ratio('The same, with the tokenizer loaded beforehand', [at(1), counting], { most: 3 }),
    {
      work: 'Its median and 99th percentile, ms',
      measured: `${at(0.5).toFixed(1)}; ${at(0.99).toFixed(1)}`,
    },
  ];
}
