// Runs the real command lines in a scratch folder, with every address but loopback blocked.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { afterAll, onTestFinished } from 'vitest';

export const ROOT = join(import.meta.dirname, '../..');
export const CLI = join(ROOT, 'bin/context-evals.js');

const preload = (name) => `--import ${new URL(name, import.meta.url)}`;
const LOOPBACK_ONLY = preload('loopback-only.js');
const CACHES = process.env.TEST_CACHE_DIR;
/** Makes a process start sooner. The install and live tests have no caches, and start as a user's do. */
const QUICK_START = CACHES && {
  NODE_COMPILE_CACHE: join(CACHES, 'compiled'),
  // Every core has a test on it already, so more threads for the garbage collector only contend.
  NODE_OPTIONS: `${LOOPBACK_ONLY} ${preload('resolve-once.js')} --v8-pool-size=1`,
};

/** A folder with these files, which lasts as long as the test. */
export function project(files = {}, whenDone = onTestFinished) {
  const dir = mkdtempSync(join(tmpdir(), 'context-evals-test-'));
  whenDone(() => rmSync(dir, { recursive: true, force: true }));
  const inherited = Object.entries(process.env).filter(
    ([name]) =>
      !/^(CONTEXT_EVALS|PROMPTFOO|GITHUB|VITEST)|_API_KEY$|_BASE_URL$|^NODE_ENV$|^CI$/.test(name),
  );
  const env = {
    ...Object.fromEntries(inherited),
    NODE_OPTIONS: LOOPBACK_ONLY,
    ...QUICK_START,
    NO_COLOR: '1',
    PROMPTFOO_CONFIG_DIR: join(dir, '.promptfoo'),
    PROMPTFOO_DISABLE_TELEMETRY: '1',
    PROMPTFOO_DISABLE_UPDATE: '1',
  };
  const exec = (command, args, more = {}) =>
    new Promise((resolve) => {
      const options = { cwd: dir, env: { ...env, ...more }, maxBuffer: 1e8 };
      execFile(command, args, options, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, stdout, stderr, output: stdout + stderr }),
      );
    });
  const read = (path) => readFileSync(join(dir, path), 'utf8');
  const write = (path, content) => {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), typeof content === 'string' ? content : JSON.stringify(content));
  };
  for (const [path, content] of Object.entries(files)) write(path, content);
  return {
    dir,
    env,
    exec,
    read,
    write,
    json: (path) => JSON.parse(read(path)),
    csv: (path) => parse(read(path), { columns: true, bom: true }),
    cli: (args, more) => exec(process.execPath, [CLI, ...args], more),
    promptfoo: (args, more) =>
      exec(process.execPath, [join(ROOT, 'node_modules/.bin/promptfoo'), ...args], more),
  };
}

/**
 * A project for several tests of a file. `start` runs in it once, when the first of them asks, and
 * each gets the project together with what `start` gave.
 */
export function sharedRun(files, start) {
  let started = null;
  let remove = () => {};
  afterAll(() => remove());
  return () => {
    started ??= (async () => {
      const made = project(files, (action) => {
        remove = action;
      });
      return { ...made, ...(await start(made)) };
    })();
    return started;
  };
}
