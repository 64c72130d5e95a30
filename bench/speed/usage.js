// Preloaded into each process of a measured command.
import { appendFileSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) {
  process.on('exit', () =>
    appendFileSync(process.env.BENCH_USAGE, `${JSON.stringify(process.resourceUsage())}\n`),
  );
}
