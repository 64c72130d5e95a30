// Facts kept, cached share and cost in a window of 32,000 tokens, for each column of suites/peers.yaml.
// Usage: node bench/hybrid.ts TRANSCRIPT...
import { join } from 'node:path';
import { parse } from 'yaml';
import type { Session } from '../core/dataset.ts';
import { readText } from '../core/io/read-text.ts';
import { priceTrace } from '../core/pricing/ledger.ts';
import { loadSheets } from '../core/pricing/price-file.ts';
import type { Bundle, Replay } from '../core/records/bundle.ts';
import { O200K } from '../core/tokens.ts';
import { loadDataset } from '../datasets/load.ts';
import { reader } from '../models/reader/reader.ts';
import { runProbe } from '../providers/replay/probe.ts';
import { replay } from '../providers/replay/replay.ts';
import { dollars } from '../reports/format.ts';
import { sum } from '../reports/stats/rate.ts';
import { loadPreset } from '../strategies/load-preset.ts';
import { withPairedFacts } from './paired-facts.ts';

const SUITES = join(import.meta.dirname, '../suites');
const positionals = process.argv.slice(2);
type Column = { label: string; config?: object };
const peers: Column[] = parse(readText(join(SUITES, 'peers.yaml'))).providers;
const sheets = loadSheets(['deepseek-flash', 'claude-sonnet-5-5'], '.');
const run = {
  model: reader,
  mode: 'replay' as const,
  window: 32_000,
  scale: O200K,
  prices: sheets[0],
};

async function load(plant: number): Promise<Session[]> {
  const datasets = await Promise.all(positionals.map((path) => loadDataset(path, { plant })));
  return datasets.flatMap(({ sessions }) => sessions);
}

async function measure({ label: name, config = {} }: Column, sessions: Session[]): Promise<string> {
  const preset = await loadPreset(config, { label: name, baseDir: SUITES });
  const results: { record: Replay; bundles: Bundle[] }[] = [];
  for (const session of sessions) {
    const trial = { run, preset, session, trial: 1 };
    const replayed = await replay(trial);
    const bundles = await Promise.all(
      session.probes.map((probe) => runProbe(probe, { trial, replayed })),
    );
    results.push({ record: replayed.record, bundles });
  }
  const bundles = results.flatMap((result) => result.bundles);
  const kept = results.map((result) => result.bundles.filter((bundle) => bundle.kept).length);
  const faults = bundles.filter(({ status }) => status !== 'ok');
  const costs = sheets.map((sheet) => {
    const calls = results.flatMap(({ record }) => priceTrace(record.trace, sheet));
    const cached =
      sum(calls.map(({ usage }) => usage.cacheRead)) / sum(calls.map(({ usage }) => usage.input));
    return `${sheet.id} ${(100 * cached).toFixed(1)}% cached, ${dollars(sum(calls.map(({ costUsd }) => costUsd)))}`;
  });
  const outcome =
    faults.length > 0 ? `${faults[0]?.status} in ${faults.length} cells` : costs.join('; ');
  return `  ${name}: kept ${sum(kept)} of ${bundles.length} (${kept.join(', ')}); ${outcome}`;
}

const bare = await load(0);
const sets = {
  'Planted by `import --plant 100`': await load(100),
  'Paired facts, asked in their own words': bare.map((session) =>
    withPairedFacts(session, { synonyms: false }),
  ),
  'Paired facts, asked in synonyms alone': bare.map((session) =>
    withPairedFacts(session, { synonyms: true }),
  ),
};
for (const [title, sessions] of Object.entries(sets)) {
  console.log(title);
  for (const column of peers) console.log(await measure(column, sessions));
}
