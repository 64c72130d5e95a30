import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { median } from '../../reports/stats/bills.ts';
import { longSession } from './long-session.ts';
import { type Figure, fresh, ratio, SCRATCH } from './measure.ts';

export function window(): Figure[] {
  const path = join(SCRATCH, 'window.json');
  writeFileSync(path, JSON.stringify(longSession({ messages: 1000 })));
  const timeOf = (kind: string): number =>
    median([1, 2, 3].map(() => fresh<number>('window-one.ts', kind, path))) as number;
  const ours = timeOf('ours');
  return [
    ratio('Replaying 1,000 messages against counting them, ms', [ours, timeOf('count')], {
      most: 2,
    }),
    ratio("LangChain's trimMessages against that replay, ms", [timeOf('langchain'), ours], {
      least: 5,
    }),
  ];
}
