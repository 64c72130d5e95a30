import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { textOf } from '../../core/message.ts';
import { seededRandom } from '../../core/random.ts';
import { loadDataset } from '../../datasets/load.ts';
import { type Figure, fresh, ratio, SCRATCH } from './measure.ts';

const FOLDERS = [
  'anthropic-messages',
  'claude-code',
  'codex',
  'locomo',
  'longmemeval',
  'mini-swe-agent',
  'openai-chat',
  'pi',
  'swe-agent',
];

function count(texts: string[], counter = 'ours'): { ms: number; tokens: number } {
  const path = join(SCRATCH, 'texts.json');
  writeFileSync(path, JSON.stringify(texts));
  return fresh('count-one.ts', counter, path);
}

async function transcripts(): Promise<Figure[]> {
  const data = process.env.CONTEXT_EVALS_TEST_DATA;
  if (!data || !existsSync(data))
    return [{ work: 'Counting transcripts', measured: 'skipped: set CONTEXT_EVALS_TEST_DATA' }];
  const texts: string[] = [];
  for (const folder of FOLDERS) {
    const { sessions } = await loadDataset(join(data, folder), { plant: 0 });
    for (const { messages } of sessions) texts.push(...messages.map(textOf));
  }
  const [ours, plain] = [count(texts), count(texts, 'plain')];
  const error = Math.abs(ours.tokens / plain.tokens - 1) * 100;
  return [
    ratio('Counting transcripts: js-tiktoken against ours, ms', [plain.ms, ours.ms], { least: 3 }),
    {
      work: `Difference from its count of ${plain.tokens.toLocaleString('en-US')}`,
      measured: `${error.toFixed(3)}%`,
      target: 'at most 0.5%',
      met: error <= 0.5,
    },
  ];
}

/** Ten times the text would take 10 times as long if linear, and 100 times if quadratic. */
function linearity(name: string, length: number, character: () => string): Figure {
  const timeOf = (size: number): number =>
    count([Array.from({ length: size }, character).join('')]).ms;
  return ratio(`10× as long ${name}, ms`, [timeOf(length * 10), timeOf(length)], { most: 15 });
}

export async function counting(): Promise<Figure[]> {
  const random = seededRandom('chinese');
  return [
    ...(await transcripts()),
    linearity('a run of one character', 1_000_000, () => '='),
    linearity('unbroken Chinese', 50_000, () => String.fromCodePoint(random.int(0x4e00, 0x62ff))),
  ];
}
