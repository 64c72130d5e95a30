import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const LONGEST_SECONDS = 60;

export const ROOT = join(import.meta.dirname, '../..');
export const SCRATCH = mkdtempSync(join(tmpdir(), 'context-evals-bench-'));
process.on('exit', () => rmSync(SCRATCH, { recursive: true, force: true }));

export interface Figure {
  work: string;
  measured: string;
  target?: string;
  met?: boolean;
}

type Bound = { most: number } | { least: number };

export function ratio(work: string, [over, under]: [number, number], bound?: Bound): Figure {
  const value = over / under;
  const parts = [over, under].map((part) => Math.round(part).toLocaleString('en-US'));
  const measured = `${value.toFixed(1)}× (${parts.join(' / ')})`;
  if (!bound) return { work, measured };
  return 'most' in bound
    ? { work, measured, target: `at most ${bound.most}×`, met: value <= bound.most }
    : { work, measured, target: `at least ${bound.least}×`, met: value >= bound.least };
}

/** CPU time in milliseconds, which other work on the machine disturbs less than it does the clock. */
export async function cpuOf(work: () => unknown): Promise<number> {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

export class TooSlow extends Error {}

function node(args: string[], env: NodeJS.ProcessEnv, timeout?: number): string {
  const options = { cwd: ROOT, env: { ...process.env, ...env }, maxBuffer: Infinity, timeout };
  const { status, stdout, stderr, error } = spawnSync(process.execPath, args, options);
  if (error && 'code' in error && error.code === 'ETIMEDOUT')
    throw new TooSlow(`stopped after ${LONGEST_SECONDS} s`);
  if (status !== 0) throw new Error(`node ${args.join(' ')} failed:\n${stdout}${stderr}`);
  return String(stdout);
}

/** Runs one of this folder's scripts in a fresh process, where nothing has been counted. It prints JSON. */
export function fresh<Result>(script: string, ...args: string[]): Result {
  const path = join(import.meta.dirname, script);
  return JSON.parse(node([path, ...args], { TMPDIR: SCRATCH }, LONGEST_SECONDS * 1000));
}

/** The CPU time and the summed peak memory of a Node command and the Node processes that it starts. */
export function command(args: string[]): { ms: number; megabytes: number } {
  const dir = mkdtempSync(join(SCRATCH, 'command-'));
  const preloads = ['usage.js', '../../test/support/loopback-only.js'];
  node(args, {
    NODE_OPTIONS: preloads.map((file) => `--import ${import.meta.resolve(`./${file}`)}`).join(' '),
    BENCH_USAGE: join(dir, 'usage'),
    PROMPTFOO_CONFIG_DIR: dir,
    PROMPTFOO_DISABLE_TELEMETRY: '1',
    PROMPTFOO_DISABLE_UPDATE: '1',
  });
  const total = { ms: 0, megabytes: 0 };
  for (const line of readFileSync(join(dir, 'usage'), 'utf8').trim().split('\n')) {
    const { userCPUTime, systemCPUTime, maxRSS }: NodeJS.ResourceUsage = JSON.parse(line);
    total.ms += (userCPUTime + systemCPUTime) / 1000;
    total.megabytes += maxRSS / 1024;
  }
  return total;
}

export function bytesIn(dir: string): number {
  return readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .reduce((sum, { parentPath, name }) => sum + statSync(join(parentPath, name)).size, 0);
}

export const readJson = <Value>(path: string): Value => JSON.parse(readFileSync(path, 'utf8'));
