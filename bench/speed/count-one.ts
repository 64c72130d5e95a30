// Counts a file's texts in one cold pass, with our counter or with plain js-tiktoken.
import { countText } from '../../core/tokens.ts';
import { cpuOf, readJson } from './measure.ts';

async function plainCounter(): Promise<(text: string) => number> {
  const encoder = (await import('js-tiktoken')).getEncoding('o200k_base');
  return (text) => encoder.encode(text, [], []).length;
}

const [counter, file = ''] = process.argv.slice(2);
const count = counter === 'plain' ? await plainCounter() : countText;
const texts = readJson<string[]>(file);
count('This loads the tables.');
let tokens = 0;
const ms = await cpuOf(() => {
  for (const text of texts) tokens += count(text);
});
console.log(JSON.stringify({ ms, tokens }));
