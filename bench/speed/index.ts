// Usage: npm run bench [-- NAME], or npm run bench -- scaling PRESET...
import { cpus } from 'node:os';
import { counting } from './counting.ts';
import { importing } from './importing.ts';
import type { Figure } from './measure.ts';
import { modes } from './modes.ts';
import { needs } from './needs.ts';
import { runtime } from './runtime.ts';
import { scaling } from './scaling.ts';
import { slowest } from './slowest.ts';
import { memory, suite } from './suite.ts';
import { window } from './window.ts';

type Benchmark = (args: string[]) => Iterable<Figure> | Promise<Figure[]>;
const BENCHMARKS: Record<string, Benchmark> = {
  suite,
  runtime,
  counting,
  window,
  scaling,
  slowest,
  memory,
  modes,
  needs,
  import: importing,
};

const [name, ...args] = process.argv.slice(2);
const chosen = Object.entries(BENCHMARKS).filter(([key]) => !name || key === name);
if (chosen.length === 0) {
  console.error(
    `There is no benchmark "${name}". Name one of: ${Object.keys(BENCHMARKS).join(', ')}.`,
  );
  process.exit(1);
}
console.log(`${cpus()[0]?.model}, Node ${process.versions.node}. Times are CPU time.\n`);
console.log('| Name | Work | Target | Measured | |\n|---|---|---|---|---|');
for (const [key, benchmark] of chosen) {
  for (const { work, target = '', measured, met } of await benchmark(args)) {
    const verdict = met === undefined ? '' : met ? 'met' : 'MISSED';
    console.log(`| ${key} | ${work} | ${target} | ${measured} | ${verdict} |`);
  }
}
