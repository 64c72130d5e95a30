// Prints the time of each `prepare` on each session of a file, or of counting a window of text never seen.
import type { Message } from '../../core/message.ts';
import { countText } from '../../core/tokens.ts';
import { createContext } from '../../runtime/index.ts';
import { readJson } from './measure.ts';

const [file = '', window = '', work = ''] = process.argv.slice(2);
const times: number[] = [];
async function time(task: () => unknown): Promise<void> {
  const start = performance.now();
  await task();
  times.push(performance.now() - start);
}

const sessions = readJson<Message[][]>(file);
await time(() => countText('Loads the tokenizer.'));
if (work === 'count') {
  const texts = sessions.flat().map(({ content }) => content ?? '');
  await time(() => {
    for (let left = Number(window); left > 0 && texts.length > 0; )
      left -= countText((texts.pop() as string).slice(0, left * 4));
  });
} else {
  for (const messages of sessions) {
    const context = createContext(work, { window: Number(window) });
    for (const [index, { role }] of messages.entries())
      if (role === 'assistant' && index > 0)
        await time(() => context.prepare(messages.slice(0, index)));
  }
}
console.log(JSON.stringify(times));
