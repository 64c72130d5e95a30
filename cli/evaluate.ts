import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { isBundled } from '../datasets/load.ts';
import { entryFile } from '../plugin/entry-files.ts';
import { promptfooBin } from '../run/promptfoo-bin.ts';

// promptfoo reads these before its config. Its own fetch does not verify TLS without the last.
const PRIVATE = {
  PROMPTFOO_DISABLE_TELEMETRY: '1',
  PROMPTFOO_DISABLE_UPDATE: '1',
  PROMPTFOO_INSECURE_SSL: 'false',
};

// Left alone, V8 lets a heap reach four times what is live before it collects, and a replay is mostly garbage.
const SMALL_HEAP = ['--heap-growing-percent=15', '--max-semi-space-size=16'];

export interface EvaluateOptions {
  env: Record<string, string>;
  concurrency?: number;
  /** Collects the output instead of showing it. */
  quiet?: boolean;
}

export interface Evaluated {
  exitCode: number;
  output: string;
}

/** Runs `promptfoo eval` on a config. */
export async function evaluate(
  config: string,
  { env, concurrency, quiet }: EvaluateOptions,
): Promise<Evaluated> {
  const limit = concurrency ? ['--max-concurrency', String(concurrency)] : [];
  const args = [...SMALL_HEAP, promptfooBin(), 'eval', '--no-table', '--config', config, ...limit];
  const child = spawn(process.execPath, args, {
    stdio: quiet ? 'pipe' : 'inherit',
    env: { ...PRIVATE, ...process.env, ...env, CONTEXT_EVALS_PARENT_PID: String(process.pid) },
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream?.on('data', (chunk) => {
      output += chunk;
    });
  }
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal));
  const [code] = await once(child, 'close');
  return { exitCode: code ?? 1, output };
}

/** The same, on a config made for these datasets and columns. */
export async function evaluateColumns(
  { datasets, providers }: { datasets: string[]; providers: { label: string; config: object }[] },
  options: EvaluateOptions,
): Promise<Evaluated> {
  const sources = datasets.map((source) => (isBundled(source) ? source : resolve(source)));
  const config = {
    providers: providers.map((provider) => ({ id: entryFile('provider'), ...provider })),
    tests: [{ path: `${entryFile('suite')}:tests`, config: { datasets: sources } }],
    prompts: ['{{question}}'],
    extensions: [`${entryFile('suite')}:hooks`],
  };
  const dir = mkdtempSync(join(tmpdir(), 'context-evals-'));
  try {
    const path = join(dir, 'promptfooconfig.json');
    writeFileSync(path, JSON.stringify(config));
    return await evaluate(path, options);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
