import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { findPackageJSON } from 'node:module';
import { dirname, join } from 'node:path';

// promptfoo reads these before its config. Its own fetch does not verify TLS without the last.
const PRIVATE = {
  PROMPTFOO_DISABLE_TELEMETRY: '1',
  PROMPTFOO_DISABLE_UPDATE: '1',
  PROMPTFOO_INSECURE_SSL: 'false',
};

/** Runs promptfoo's command line in this terminal, and gives its exit code. */
export async function runPromptfoo(
  args: string[],
  env: Record<string, string> = {},
): Promise<number> {
  const manifest = findPackageJSON('promptfoo', import.meta.url) as string;
  const bin = join(dirname(manifest), JSON.parse(readFileSync(manifest, 'utf8')).bin.promptfoo);
  const child = spawn(process.execPath, [bin, ...args], {
    stdio: 'inherit',
    env: { ...PRIVATE, ...process.env, ...env },
  });
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal));
  const [code] = await once(child, 'exit');
  return code ?? 1;
}
