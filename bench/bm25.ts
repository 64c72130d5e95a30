// Usage: node bench/bm25.ts SQUAD_FILE
// Copies the file's chunks up to 8 million tokens, and asks its questions of both engines.
import MiniSearch from 'minisearch';
import { contentWords } from '../core/matching/words.ts';
import { countText } from '../core/tokens.ts';
import { readSourceFile } from '../datasets/files/document.ts';
import { readSquad } from '../datasets/files/squad.ts';
import { Bm25Index, searchBm25 } from '../retrieval/bm25.ts';
import { chunksOf, searchTextOf } from '../retrieval/chunk.ts';

const TOKENS = 8_000_000;
const LIMIT = 30;

const [path] = process.argv.slice(2);
if (!path) throw new Error('Name a SQuAD-style file.');
const { corpus, questions } = readSquad(readSourceFile(path));
const texts = corpus.documents.flatMap(chunksOf).map(searchTextOf);
const sizes = texts.map(countText);
const items: { id: number; text: string }[] = [];
let tokens = 0;
for (let id = 0; tokens < TOKENS; id++) {
  items.push({ id, text: texts[id % texts.length] as string });
  tokens += sizes[id % texts.length] as number;
}

/** CPU time, which other work on the machine disturbs less than it does the clock. */
function timed<Result>(work: () => Result): { result: Result; ms: number } {
  const start = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(start);
  return { result, ms: (user + system) / 1000 };
}

function measure(name: string, build: () => (query: string) => unknown[]): number {
  const { result: search, ms } = timed(build);
  const run = timed(() => questions.flatMap(({ question }) => search(question)).length);
  const each = run.ms / questions.length;
  console.log(`| ${name} | ${(ms / 1000).toFixed(1)} s | ${each.toFixed(2)} ms | ${run.result} |`);
  return each;
}

console.log(`${tokens} tokens, ${items.length} chunks, ${questions.length} queries\n`);
console.log('| Engine | Indexing | Mean query | Hits returned |\n|---|---|---|---|');
const ours = measure('context-evals', () => {
  const indexes = [new Bm25Index(items, ({ text }) => text)];
  return (query) => searchBm25(indexes, query, LIMIT);
});
const theirs = measure('minisearch', () => {
  // The same words, or stop words alone would slow it down.
  const index = new MiniSearch({ fields: ['text'], tokenize: contentWords });
  index.addAll(items);
  return (query) => index.search(query).slice(0, LIMIT);
});
console.log(`\nQueries are ${(theirs / ours).toFixed(0)} times as fast as minisearch's.`);
