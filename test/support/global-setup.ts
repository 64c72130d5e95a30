import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A folder in which the processes that tests start keep their caches. Each `vitest` has its own, so none is stale. */
export default function setup() {
  const dir = mkdtempSync(join(tmpdir(), 'context-evals-caches-'));
  process.env.TEST_CACHE_DIR = dir;
  return () => rmSync(dir, { recursive: true, force: true });
}
