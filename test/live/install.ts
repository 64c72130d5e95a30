import { spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const TOOLS = fileURLToPath(new URL('../../.tools', import.meta.url));

/** A model or a program that this machine cannot get. It is a reason to skip, not a failure. */
export class Unavailable extends Error {
  override name = 'Unavailable';
}

function onPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

function run(command: string, args: string[]): void {
  const { status, error } = spawnSync(command, args, { stdio: ['ignore', 'inherit', 'inherit'] });
  if (status === 0) return;
  throw new Unavailable(`${command} ${args.join(' ')} failed (${error?.message ?? status})`);
}

function fromCondaForge(prefix: string, packages: string[]): void {
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  run('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, ...packages]);
}

/** The path of `program` in its own folder under .tools, which `install` fills on first use. */
function installOnce(program: string, install: (prefix: string) => void): string {
  const prefix = join(TOOLS, program);
  const path = join(prefix, 'bin', program);
  if (existsSync(path)) return path;
  console.log(`Installing ${program} in ${prefix}`);
  rmSync(prefix, { recursive: true, force: true });
  install(prefix);
  return path;
}

export function llamaServer(): string {
  return (
    onPath('llama-server') ??
    installOnce('llama-server', (prefix) => {
      if (!onPath('micromamba')) throw new Unavailable('no llama-server or micromamba on PATH');
      fromCondaForge(prefix, ['llama.cpp']);
    })
  );
}

export function transformers(): string {
  return installOnce('transformers', (prefix) => {
    // On Linux, PyPI's PyTorch brings gigabytes of CUDA libraries. conda-forge has a CPU build.
    if (onPath('micromamba')) fromCondaForge(prefix, ['python=3.12', 'pip', 'pytorch-cpu']);
    else run('python3', ['-m', 'venv', prefix]);
    const packages = ['torch', 'transformers[serving]>=5.27,<6'];
    run(join(prefix, 'bin', 'python'), ['-m', 'pip', 'install', '--quiet', ...packages]);
  });
}
