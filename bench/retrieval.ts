// Usage: node bench/retrieval.ts SQUAD_FILE [--embedder ID] [--reranker ID] [--cache DIR] [--lexical]
import { parseArgs } from 'node:util';
import { isNamed } from '../core/corpus.ts';
import { seededRandom } from '../core/random.ts';
import { readSourceFile } from '../datasets/files/document.ts';
import { readSquad } from '../datasets/files/squad.ts';
import { openEmbedder, openReranker } from '../retrieval/models.ts';
import type { Ranking } from '../retrieval/rank.ts';
import { searchCorpus } from '../retrieval/search.ts';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    embedder: { type: 'string', default: 'local:Xenova/all-MiniLM-L6-v2' },
    reranker: { type: 'string', default: 'local:cross-encoder/ms-marco-MiniLM-L6-v2' },
    cache: { type: 'string', default: '.context-evals/cache' },
    lexical: { type: 'boolean', default: false },
  },
});
if (!positionals[0]) throw new Error('Name a SQuAD-style file.');
const { corpus, questions, notes } = readSquad(readSourceFile(positionals[0]));

const rankings: Record<string, Ranking> = {
  bm25: { retrieval: 'bm25' },
  graph: { retrieval: 'graph' },
};
if (!flags.lexical) {
  const embedder = await openEmbedder(flags.embedder, { cacheDir: flags.cache });
  const reranker = await openReranker(flags.reranker, { cacheDir: flags.cache });
  rankings.dense = { retrieval: 'dense', embedder };
  rankings.fused = { retrieval: 'fused', embedder };
  rankings['fused, reranked'] = { retrieval: 'fused', embedder, reranker };
}

const mean = (values: number[]): number => values.reduce((a, b) => a + b, 0) / values.length;

/** The mean and its 95% interval. Questions about one document are resampled together. */
function estimate(values: number[]): string {
  const random = seededRandom(1);
  const groups = [...Map.groupBy(values, (_, at) => questions[at]?.sources[0]).values()];
  const means = Array.from({ length: 2000 }, () => mean(groups.flatMap(() => random.pick(groups))));
  means.sort((a, b) => a - b);
  return `${mean(values).toFixed(3)} (${means[49]?.toFixed(3)} to ${means[1950]?.toFixed(3)})`;
}

console.log(
  [`${corpus.documents.length} documents, ${questions.length} questions`, ...notes].join('\n'),
);
console.log(
  '\n| Back end | Hit rate at 5 | MRR | Hit rate less BM25 | MRR less BM25 |\n|---|---|---|---|---|',
);
let baseline: number[][] | undefined;
for (const [name, ranking] of Object.entries(rankings)) {
  // 1 over the place, among the top 5 chunks, of the first from the gold document; 0 with none.
  const reciprocals: number[] = [];
  for (const { question, sources } of questions) {
    const chunks = await searchCorpus(corpus, question, ranking);
    const at = chunks.findIndex(({ document }) => sources.some((one) => isNamed(document, one)));
    reciprocals.push(at < 0 ? 0 : 1 / (at + 1));
    if (ranking.reranker && reciprocals.length % 50 === 0)
      console.error(`${name}: ${reciprocals.length} of ${questions.length}`);
  }
  const scores = [reciprocals.map(Math.ceil), reciprocals];
  const gains = baseline?.map((base, kind) =>
    estimate(base.map((value, at) => (scores[kind]?.[at] as number) - value)),
  );
  baseline ??= scores;
  console.log(`| ${[name, ...scores.map(estimate), ...(gains ?? ['', ''])].join(' | ')} |`);
}
