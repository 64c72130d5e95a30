// Runs one preset on each session of a file, after a warm-up on other text. Prints the means.
import { join } from 'node:path';
import type { Session } from '../../core/dataset.ts';
import { paths, saveJson } from '../../core/records/run-folder.ts';
import { O200K } from '../../core/tokens.ts';
import { reader } from '../../models/reader/reader.ts';
import { Column } from '../../providers/column.ts';
import { loadPreset } from '../../strategies/load-preset.ts';
import { bytesIn, cpuOf, readJson, SCRATCH } from './measure.ts';

const [config = '', file = ''] = process.argv.slice(2);
const preset = await loadPreset(JSON.parse(config));
const run = { model: reader, mode: 'replay' as const, window: 4_000_000, scale: O200K };

async function runAll(session: Session, dir: string): Promise<void> {
  const column = new Column({ preset, run, dir });
  saveJson(dir, paths.conversation(session.id), session);
  for (const probe of session.probes) {
    const { bundle } = await column.cell({ session, probe, trial: 1 });
    if (bundle.status !== 'ok') throw new Error(`${preset.name}: ${bundle.fault}`);
  }
}

const [warmUp, ...sessions] = readJson<[Session, ...Session[]]>(file);
await runAll(warmUp, join(SCRATCH, 'warm-up'));
const dir = join(SCRATCH, 'runs');
let ms = 0;
let megabytes: number | undefined;
for (const [index, session] of sessions.entries()) {
  ms += await cpuOf(() => runAll(session, join(dir, String(index))));
  megabytes ??= process.resourceUsage().maxRSS / 1024;
}
const kilobytes = bytesIn(dir) / 1024 / sessions.length;
console.log(JSON.stringify({ ms: ms / sessions.length, megabytes, kilobytes }));
