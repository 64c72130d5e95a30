import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../../core/random.ts';
import { command, type Figure, fresh, ratio, SCRATCH } from './measure.ts';

const BYTES = 2 ** 30;
const MOST_MEGABYTES = 500;

const random = seededRandom(1);
const PIXELS = Buffer.from(Array.from({ length: 600_000 }, () => random.int(0, 255)));
const outputLine = (): string =>
  `ok ${random.int(1, 1e6)} src/part-${random.int(1, 999)}.ts "passed"`;

/** One turn, as Claude Code logs it: a command with its progress, then a screenshot, stored twice. */
function turnOf(turn: number): object[] {
  const id = `toolu_${turn}`;
  const lines = Array.from({ length: 100 }, outputLine);
  const data = PIXELS.subarray(turn).toString('base64');
  const usage = { input_tokens: 5, cache_read_input_tokens: 2000 * turn, output_tokens: 40 };
  const reply = (name: string, block: object): object => ({
    type: 'assistant',
    message: {
      id: `${name}_${turn}`,
      role: 'assistant',
      model: 'claude-haiku-4-5',
      content: [block],
      usage,
    },
  });
  const progress = Array.from({ length: 250 }, (_, tick) => ({
    type: 'progress',
    toolUseID: `bash-progress-${tick}`,
    parentToolUseID: id,
    data: {
      type: 'bash_progress',
      output: lines.slice(-5).join('\n'),
      fullOutput: lines.slice(0, tick).join('\n'),
      elapsedTimeSeconds: tick,
    },
  }));
  const content = [
    { type: 'text', text: lines.join('\n') },
    { type: 'image', source: { type: 'base64', media_type: 'image/png', data } },
  ];
  return [
    { type: 'user', message: { role: 'user', content: `Run suite ${turn}, and show the page.` } },
    reply('call', { type: 'tool_use', id, name: 'Bash', input: { command: `check ${turn}` } }),
    ...progress,
    {
      type: 'user',
      message: { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content }] },
      toolUseResult: { stdout: lines.join('\n'), file: { base64: data } },
    },
    reply('answer', { type: 'text', text: `Suite ${turn} passed.` }),
  ];
}

function writeLog(path: string): void {
  const uuid = (number: number): string => String(number).padStart(36, '0');
  for (let [turn, count, size] = [1, 0, 0]; size < BYTES; turn++) {
    const lines = turnOf(turn).map((record) => {
      const parentUuid = count > 0 ? uuid(count) : null;
      const timestamp = new Date(Date.UTC(2026, 0, 1, 0, 0, ++count)).toISOString();
      const links = { parentUuid, isSidechain: false, sessionId: 'big', uuid: uuid(count) };
      return `${JSON.stringify({ ...links, timestamp, ...record })}\n`;
    });
    const text = lines.join('');
    appendFileSync(path, text);
    size += text.length;
  }
}

export function* importing(): Generator<Figure> {
  const path = join(SCRATCH, 'big.jsonl');
  writeLog(path);
  const { megabytes } = command([
    'cli/main.ts',
    'import',
    path,
    '--out',
    join(SCRATCH, 'imported.jsonl'),
  ]);
  yield {
    work: 'peak memory, importing a 1 GB log of images and progress records',
    target: `at most ${MOST_MEGABYTES} MB`,
    measured: `${Math.round(megabytes)} MB`,
    met: megabytes <= MOST_MEGABYTES,
  };
  const time = (way: string): number => fresh<number>('read-one.ts', way, path);
  yield ratio('reading it, against JSON.parse of each line (ms)', [time('ours'), time('bare')], {
    most: 3,
  });
  rmSync(path);
}
