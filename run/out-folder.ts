import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { InputError, messageOf } from '../core/errors.ts';
import { fingerprint } from '../core/io/files.ts';
import type { Manifest } from '../core/records/bundle.ts';
import { paths, RECORD_FOLDERS } from '../core/records/run-folder.ts';
import { readManifest } from '../reports/saved-run.ts';

const RUNS = 'runs';
const LOCK = 'run.lock';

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

function isRunning(pid: number): boolean {
  try {
    // A process that was killed stays listed, as a zombie, until its parent collects it.
    const stat = `/proc/${pid}/stat`;
    return (
      pid > 0 &&
      process.kill(pid, 0) &&
      !(existsSync(stat) && /\) Z /.test(readFileSync(stat, 'utf8')))
    );
  } catch {
    return false;
  }
}

/** Holds the folder until this process ends. A lock that a killed run left behind is taken over. */
function lock(dir: string): void {
  const path = join(dir, LOCK);
  if (existsSync(path)) {
    if (isRunning(Number(readFileSync(path, 'utf8')))) throw new Error('another run is using it');
    rmSync(path);
  }
  writeFileSync(path, String(process.pid), { flag: 'wx' });
  process.once('exit', () => rmSync(path, { force: true }));
}

/** Whether the folder holds this same run, stopped before its end, and no scores by hand. */
function isInterrupted(dir: string, manifest: Manifest | undefined): boolean {
  if (
    !manifest ||
    !existsSync(join(dir, paths.manifest)) ||
    existsSync(join(dir, paths.personScores))
  )
    return false;
  const earlier = readManifest(dir);
  const identity = ({ startedAt: _startedAt, notes: _notes, ...rest }: Manifest): string =>
    fingerprint(rest);
  return identity(earlier) === identity(manifest);
}

/** Makes the run's folder. It takes none that holds anything but an interrupted start of the same run. */
export function claimFolder(out: string | undefined, manifest?: Manifest): string {
  const place = out ?? RUNS;
  const remedy = 'Name a new or empty folder with --out.';
  if (out && existsSync(out)) {
    const unused = (): boolean =>
      readdirSync(out).every((name) => name === LOCK || /^run\.json\..*\.tmp$/.test(name));
    if (!statSync(out).isDirectory() || !(unused() || isInterrupted(out, manifest))) {
      throw new InputError({
        place,
        cause: 'this exists already, and a run overwrites nothing.',
        remedy,
      });
    }
  }
  try {
    const dir = out ?? newFolder();
    mkdirSync(dir, { recursive: true });
    lock(dir);
    // The cells are made again, from the response cache, so that none is left from other settings.
    for (const folder of RECORD_FOLDERS)
      rmSync(join(dir, folder), { recursive: true, force: true });
    if (!out) pointLatestAt(dir);
    return dir;
  } catch (error) {
    throw new InputError({
      place,
      cause: `the run's folder cannot be made (${messageOf(error)}).`,
      remedy,
    });
  }
}
