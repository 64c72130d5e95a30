import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { headOf } from '../../core/io/read-bytes.ts';
import { lineageOf } from '../../datasets/families.ts';
import type { Contents } from '../../datasets/notes.ts';
import type { Source } from './sources.ts';

export type Reading = { source: Source } & ({ contents?: Contents } | { error: unknown });

const SUB_AGENT = /^[^\n]*"isSidechain": ?true/;

/**
 * Reads one log at a time, in an order that lets the first to hold a call be the one that made it: a
 * sub-agent's own file before the reports on it, and a session before its forks. A file that was last
 * written before `since` is read only if a fork may have copied from it.
 */
export async function* readInOrder(sources: readonly Source[], since = 0): AsyncGenerator<Reading> {
  const [agents, mains, old]: [Dated[], Dated[], Dated[]] = [[], [], []];
  for (const source of sources) {
    const { modified, isAgent } = await glanceAt(source);
    (modified < since ? old : isAgent ? agents : mains).push({ source, modified });
  }
  const seen = new Set<string | undefined>([undefined]);
  /** The logs that wait for another, with the ids that they hold and the one that they came from. */
  const forks: { source: Source; ids: (string | undefined)[]; from: string }[] = [];

  async function* read(source: Source, mayWait: boolean): AsyncGenerator<Reading> {
    let contents: Contents | undefined;
    try {
      contents = await source.read();
    } catch (error) {
      yield { source, error };
      return;
    }
    const lineages = contents?.sessions.map(lineageOf) ?? [];
    const ids = lineages.map(({ id }) => id);
    const from = lineages.find(({ forkOf }) => !seen.has(forkOf) && !ids.includes(forkOf))?.forkOf;
    if (from && mayWait && source.kind !== 'pipe') {
      forks.push({ source, ids, from });
      return;
    }
    for (const id of ids) seen.add(id);
    yield { source, contents };
  }

  for (const { source } of [...oldestFirst(agents), ...oldestFirst(mains)])
    yield* read(source, true);

  const isWaiting = (id: string): boolean => forks.some(({ ids }) => ids.includes(id));
  while (old.length > 0) {
    const missing = forks.filter(({ from }) => !seen.has(from) && !isWaiting(from));
    if (missing.length === 0) break;
    // Clients name a file for its session. Where none is so named, any of them may hold it.
    const named = old.findIndex(({ source }) =>
      missing.some(({ from }) => basename(source.file).includes(from)),
    );
    for (const { source } of old.splice(Math.max(named, 0), named < 0 ? old.length : 1))
      yield* read(source, true);
  }
  while (forks.length > 0) {
    const ready = forks.findIndex(({ from }) => !isWaiting(from));
    for (const { source } of forks.splice(Math.max(ready, 0), 1)) yield* read(source, false);
  }
}

interface Dated {
  source: Source;
  modified: number;
}

const oldestFirst = (logs: Dated[]): Dated[] => logs.sort((a, b) => a.modified - b.modified);

async function glanceAt({ file, kind }: Source): Promise<{ modified: number; isAgent: boolean }> {
  const unknown = { modified: Number.MAX_SAFE_INTEGER, isAgent: false };
  if (kind !== 'file') return unknown;
  try {
    const isAgent = /\.jsonl(\.\w+)?$/.test(file) && SUB_AGENT.test(await headOf(file));
    return { modified: statSync(file).mtimeMs, isAgent };
  } catch {
    // Reading it will say what is wrong.
    return unknown;
  }
}
