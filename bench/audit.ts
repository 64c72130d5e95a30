// Usage: node bench/audit.ts FOLDER_OF_CLAUDE_CODE_LOGS [CCUSAGE_SCRIPT]
// It measures the built package, which is what people install, and then the checkout.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { Audit } from '../audit/audit.ts';
import { unpackedName } from '../core/io/read-bytes.ts';
import { bytesIn, command, ROOT, ratio, readJson, SCRATCH } from './speed/measure.ts';

const ROUNDS = 5;
const COPIES = [4, 16];
/** What makes a record, a response or a session the same as another. */
const IDS =
  /\b[\da-f]{8}-[\da-f]{4}-[\da-f]{4}-[\da-f]{4}-[\da-f]{12}\b|\b(?:msg|req)_\w{20,}|(?<="agentId": ?")\w+/g;

const [logs, ccusage] = process.argv.slice(2);
if (!logs) {
  console.error('Name a folder of Claude Code logs, and to compare, the dist/index.js of ccusage.');
  process.exit(1);
}
const names = readdirSync(logs, { recursive: true, encoding: 'utf8' }).filter((name) =>
  /\.jsonl(\.gz)?$/.test(name),
);

/** Adds an unpacked copy of the logs to a home folder, with ids of its own so that all its calls count. */
function addCopy(home: string, copy: number): void {
  const mark = copy.toString(16).padStart(4, '0');
  for (const name of names) {
    const bytes = readFileSync(join(logs as string, name));
    const text = String(name.endsWith('.gz') ? gunzipSync(bytes) : bytes);
    const path = join(home, 'projects', `copy-${copy}`, unpackedName(name));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, copy === 0 ? text : text.replace(IDS, (id) => id + mark));
  }
}

function build(): string {
  const folder = join(SCRATCH, 'package');
  const leftOut = /^(node_modules|runs|dist|\..*)$/;
  for (const name of readdirSync(ROOT).filter((one) => !leftOut.test(one)))
    cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction');
  execFileSync(process.execPath, [join(folder, 'scripts/build.js')]);
  return join(folder, 'dist/cli/main.js');
}

const home = join(SCRATCH, 'claude');
const out = join(SCRATCH, 'audit');
const auditWith = (script: string): string[] => [script, 'audit', home, '--out', out];
const built = auditWith(build());
addCopy(home, 0);
process.env.CLAUDE_CONFIG_DIR = home;

const rivals = new Map([
  ['audit', built],
  ['audit, from a checkout', auditWith(join(ROOT, 'bin/context-evals.js'))],
]);
if (ccusage) rivals.set('ccusage', [resolve(ccusage), 'daily', '--offline', '--json']);
// In turns, so that a busy spell falls on all alike.
const rounds = Array.from({ length: ROUNDS }, () => [...rivals.values()].map(command));
const median = (values: number[]): number => values.sort((a, b) => a - b)[ROUNDS >> 1] as number;
const medians = [...rivals.keys()].map((name, index) => ({
  name,
  ms: median(rounds.map((round) => round[index]?.ms ?? 0)),
  megabytes: median(rounds.map((round) => round[index]?.megabytes ?? 0)),
}));

function show(name: string, { ms, megabytes }: { ms: number; megabytes: number }): void {
  const { calls } = readJson<Audit>(join(out, 'audit.json')).totals;
  const cells = [
    name,
    Math.round(bytesIn(home) / 1e6),
    calls,
    (ms / 1000).toFixed(2),
    Math.round(megabytes),
  ];
  console.log(`| ${cells.join(' | ')} |`);
}

console.log(
  `${cpus()[0]?.model}, Node ${process.versions.node}. Medians of ${ROUNDS}; copies run once.\n`,
);
console.log('| Command | Logs, MB | Calls | CPU, s | Peak memory, MB |\n|---|--:|--:|--:|--:|');
for (const one of medians) show(one.name, one);
for (let copy = 1; copy < Math.max(...COPIES); copy++) {
  addCopy(home, copy);
  if (COPIES.includes(copy + 1)) show(`audit, ${copy + 1} copies`, command(built));
}
const [ours, , theirs] = medians;
if (ours && theirs) {
  console.log();
  for (const { work, measured, met } of [
    ratio("CPU time over ccusage's", [ours.ms, theirs.ms], { most: 1 }),
    ratio("Peak memory over ccusage's", [ours.megabytes, theirs.megabytes], { most: 1 }),
  ])
    console.log(`${work}: ${measured}, ${met ? 'met' : 'MISSED'}`);
}
