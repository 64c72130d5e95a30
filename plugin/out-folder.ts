import { existsSync, mkdirSync, readdirSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { InputError, messageOf } from '../core/errors.ts';

const RUNS = 'runs';

function newFolder(): string {
  mkdirSync(RUNS, { recursive: true });
  const stamp = new Date().toISOString().slice(0, 19).replaceAll(':', '-');
  for (let attempt = 1; ; attempt++) {
    const dir = resolve(RUNS, attempt === 1 ? stamp : `${stamp}-${attempt}`);
    // Gives nothing where the folder exists, so two runs at once never share one.
    if (mkdirSync(dir, { recursive: true })) return dir;
  }
}

function pointLatestAt(dir: string): void {
  const draft = join(RUNS, `latest.${process.pid}`);
  symlinkSync(process.platform === 'win32' ? dir : basename(dir), draft, 'junction');
  renameSync(draft, join(RUNS, 'latest'));
}

/** Makes the run's folder. It never takes one that holds anything. */
export function claimFolder(out: string | undefined): string {
  const place = out ?? RUNS;
  const remedy = 'Name a new or empty folder with --out.';
  if (out && existsSync(out) && (!statSync(out).isDirectory() || readdirSync(out).length > 0)) {
    throw new InputError({
      place,
      cause: 'this exists already, and a run overwrites nothing.',
      remedy,
    });
  }
  try {
    if (out) {
      mkdirSync(out, { recursive: true });
      return out;
    }
    const dir = newFolder();
    pointLatestAt(dir);
    return dir;
  } catch (error) {
    throw new InputError({
      place,
      cause: `the run's folder cannot be made (${messageOf(error)}).`,
      remedy,
    });
  }
}
