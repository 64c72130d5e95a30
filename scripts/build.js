// Builds dist/. Plain JavaScript, because a git install runs it on whatever Node the user has.
import { execFileSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isSupported, OLD_NODE } from '../bin/node-version.js';

const root = resolve(dirname(fileURLToPath(import.meta.url)), '..');
const dist = join(root, 'dist');
// LoCoMo's licence does not allow it in this package.
const NOT_DATA = /\.ts$|\.test\.|__pycache__|(^|[\\/])(\.|fixtures\b)|locomo/i;

function compile() {
  const home = join(root, 'node_modules', 'typescript');
  if (!existsSync(home)) throw new Error(`TypeScript is not installed. Run \`npm ci\` in ${root}.`);
  const { bin } = JSON.parse(readFileSync(join(home, 'package.json'), 'utf8'));
  execFileSync(process.execPath, [join(home, bin.tsc), '-p', 'tsconfig.build.json'], {
    cwd: root,
    stdio: ['ignore', 2, 2],
  });
}

/** The code finds its data beside itself, so whatever else lies in a compiled folder goes along. */
function copyData() {
  for (const entry of readdirSync(dist, { withFileTypes: true })) {
    if (!entry.isDirectory() || entry.name === 'scripts') continue;
    cpSync(join(root, entry.name), join(dist, entry.name), {
      recursive: true,
      // A script beside a source of its own name would replace that source's compiled code.
      force: false,
      errorOnExist: true,
      filter: (path) => !NOT_DATA.test(relative(root, path)),
    });
  }
}

async function writeSchemas() {
  const { jsonSchemas } = await import('../dist/scripts/json-schemas.js');
  mkdirSync(join(dist, 'schemas'));
  for (const [name, schema] of Object.entries(jsonSchemas()))
    writeFileSync(join(dist, 'schemas', `${name}.json`), `${JSON.stringify(schema, null, 2)}\n`);
  rmSync(join(dist, 'scripts'), { recursive: true });
}

rmSync(dist, { recursive: true, force: true });
try {
  if (!process.argv.includes('--clean')) {
    compile();
    copyData();
    await writeSchemas();
  }
} catch (error) {
  console.error(`context-evals could not be built: ${error.message}`);
  if (!isSupported()) console.error(OLD_NODE);
  process.exitCode = 1;
}
