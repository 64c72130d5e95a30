// Makes a checkout ready to run: a Node that promptfoo accepts, and the locked dependencies.
// Plain JavaScript with no dependencies, because it runs before either is there.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { delimiter, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isSupported, OLDEST_NODE } from '../bin/node-version.js';

const root = resolve(dirname(fileURLToPath(import.meta.url)), '..');
const nodeHome = join(root, '.tools', 'node');
const ownNode = join(nodeHome, 'bin', 'node');
const stamp = join(root, 'node_modules', '.context-evals-lock');
const afterInstall = process.env.npm_lifecycle_event === 'prepare';

/** @type {(command: string, args: string[], env?: NodeJS.ProcessEnv) => boolean} */
const succeeds = (command, args, env = process.env) =>
  spawnSync(command, args, {
    cwd: root,
    env,
    stdio: 'inherit',
    shell: process.platform === 'win32',
  }).status === 0;

/** @type {(message: string) => never} */
function fail(message) {
  console.error(message);
  process.exit(1);
}

function fetchNode() {
  console.error(
    `promptfoo needs Node ${OLDEST_NODE} or later. Putting Node 24 in .tools/ with micromamba.`,
  );
  if (
    !succeeds('micromamba', [
      'create',
      '-y',
      '-q',
      '-p',
      nodeHome,
      '-c',
      'conda-forge',
      'nodejs=24',
    ])
  ) {
    fail(
      `This is Node ${process.versions.node}, and micromamba could not fetch a newer one.\nInstall Node 24 from https://nodejs.org, then try again.`,
    );
  }
}

/** npm and npx put node_modules/.bin first on the PATH, so everything that they start gets this Node. */
function linkNode() {
  const link = join(root, 'node_modules', '.bin', 'node');
  mkdirSync(dirname(link), { recursive: true });
  rmSync(link, { force: true });
  symlinkSync(join('..', '..', '.tools', 'node', 'bin', 'node'), link);
}

function setUp() {
  const useOwnNode = !isSupported() || process.execPath === ownNode;
  if (useOwnNode && !existsSync(ownNode)) fetchNode();
  const lock = createHash('sha256')
    .update(readFileSync(join(root, 'package-lock.json')))
    .digest('hex');
  const installed = afterInstall || (existsSync(stamp) && readFileSync(stamp, 'utf8') === lock);
  if (!installed) {
    const PATH = useOwnNode ? dirname(ownNode) + delimiter + process.env.PATH : process.env.PATH;
    if (!succeeds('npm', ['ci', '--include=dev'], { ...process.env, PATH }))
      fail('`npm ci` failed: see above.');
  }
  if (useOwnNode) linkNode();
  if (existsSync(join(root, 'node_modules', 'vitest'))) writeFileSync(stamp, lock);
}

/** Whether npm was started in another project, which is installing this one. */
function isDependency() {
  const from = relative(root, realpathSync(process.env.INIT_CWD ?? root));
  return from.split(sep)[0] === '..' || isAbsolute(from);
}

// For a git URL, npm runs `prepare` twice in a temporary clone: once as it installs the clone's
// dependencies, which pacote marks, and once before it packs. `npm pack` builds in `prepack`.
const hasNothingToDo =
  process.env._PACOTE_NO_PREPARE_ || ['pack', 'publish'].includes(process.env.npm_command);
if (!afterInstall) setUp();
else if (!hasNothingToDo) await (isDependency() ? import('./build.js') : setUp());
