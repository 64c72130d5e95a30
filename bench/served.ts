// Races presets on the main sessions of real logs: calls served against cost.
// Usage: node bench/served.ts FOLDER... (see --help)
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { positiveInteger } from '../cli/arguments.ts';
import type { Session } from '../core/dataset.ts';
import { InputError, messageOf } from '../core/errors.ts';
import { writeAtomically } from '../core/io/files.ts';
import { LARGE_WINDOW } from '../core/pricing/price-table.ts';
import { O200K } from '../core/tokens.ts';
import { loadDataset } from '../datasets/load.ts';
import { loadPresetOrControl } from '../providers/controls/controls.ts';
import { needsOf } from '../providers/needs/session-needs.ts';
import { whole } from '../reports/format.ts';
import { bullets } from '../reports/render/markdown.ts';
import { logDefaults } from '../run/log-defaults.ts';
import { closePreset } from '../strategies/load-preset.ts';
import type { Preset } from '../strategies/strategy.ts';
import { raceChart } from './race/chart.ts';
import { type Course, measure, PRICES, type Result } from './race/measure.ts';
import { type Column, installRivals, NOT_RUN, rivalColumns, SUITES } from './race/rivals.ts';
import { resultsText } from './race/table.ts';

interface Options {
  room: number | 'real';
  presets?: string;
  half?: 'fit' | 'held-out';
  rivals?: boolean;
  thinking: boolean;
  out?: string;
}

const OURS = ['full_history', 'oracle', 'working_set', 'recency', 'hybrid', 'clear_tool_outputs'];

/** With a room, usage and tools are left out, so that nothing but the messages takes any. */
function courseOf(session: Session, { room, thinking }: Options): Course {
  const messages = session.messages.map(({ usage, opaque, ...message }) => ({
    ...message,
    ...(room === 'real' && usage && { usage }),
    ...(thinking && opaque && { opaque }),
  }));
  if (room === 'real') {
    const { window = LARGE_WINDOW, scale = O200K } = logDefaults([session], {});
    return { session: { ...session, messages }, window, scale };
  }
  return {
    session: { id: session.id, messages, tools: [], probes: [] },
    window: room,
    scale: O200K,
  };
}

async function coursesOf(folders: string[], options: Options): Promise<Course[]> {
  const sessions: Session[] = [];
  for (const folder of folders)
    sessions.push(...(await loadDataset(folder, { plant: 0 })).sessions);
  const courses = sessions
    .filter(({ recorded }) => !recorded?.parent)
    .sort((a, b) => Number(a.id > b.id) - Number(a.id < b.id))
    .filter((_, index) => !options.half || index % 2 === Number(options.half === 'held-out'))
    .map((session) => courseOf(session, options));
  if (courses.length > 0) return courses;
  const remedy = 'Give more logs, or leave out --half.';
  throw new InputError({
    place: folders.join(', '),
    cause: 'there is no session to race.',
    remedy,
  });
}

async function resultOf({ label, config }: Column, courses: Course[]): Promise<Result> {
  let preset: Preset | undefined;
  try {
    preset = await (config
      ? loadPresetOrControl(config, { label, baseDir: SUITES })
      : loadPresetOrControl({ preset: label }));
    return await measure(preset, courses);
  } catch (error) {
    process.exitCode = 1;
    return { name: label, fault: messageOf(error) };
  } finally {
    if (preset) closePreset(preset);
  }
}

function headingOf(courses: Course[], { room, half }: Options): string {
  const byCall = courses.flatMap(({ session }) => [...needsOf(session.messages).byCall.values()]);
  const space = room === 'real' ? "each log's own window" : `${whole(room)} tokens of room`;
  const needs = `${whole(byCall.flat().length)} needs in ${whole(byCall.length)} calls`;
  return `${courses.length} sessions${half ? ` (${half})` : ''}, ${needs}, ${space}, ${PRICES.id} prices`;
}

async function race(folders: string[], options: Options): Promise<void> {
  const courses = await coursesOf(folders, options);
  const rivals = rivalColumns();
  const names = new Set([
    ...(options.presets?.split(',') ?? OURS),
    ...(options.rivals ? rivals.map(({ label }) => label) : []),
  ]);
  if (options.rivals) installRivals();
  const results: Result[] = [];
  for (const label of names) {
    console.error(`Replaying ${label}`);
    results.push(await resultOf(rivals.find((one) => one.label === label) ?? { label }, courses));
  }
  const heading = headingOf(courses, options);
  const notes = [...names].flatMap((name) => (NOT_RUN[name] ? [`${name}: ${NOT_RUN[name]}`] : []));
  const parts = [heading, resultsText(results)];
  if (notes.length > 0) parts.push('Run in part:', bullets(notes));
  const text = parts.join('\n\n');
  console.log(text);
  if (!options.out) return;
  mkdirSync(options.out, { recursive: true });
  writeAtomically(join(options.out, 'race.md'), `${text}\n`);
  writeAtomically(join(options.out, 'race.svg'), raceChart(results, heading));
  writeAtomically(join(options.out, 'race.json'), JSON.stringify({ heading, results }, null, 2));
}

await new Command('node bench/served.ts')
  .argument('<folder...>', 'logs, or datasets')
  .option(
    '--room <n>',
    'tokens for the messages, or "real" for the window of each log, with its own prompt',
    (value) => (value === 'real' ? value : positiveInteger(value)),
    32_000,
  )
  .option('--presets <a,b>', 'built-in names, files, or labels from suites/rivals.yaml')
  .addOption(
    new Option('--half <half>', 'the even or the odd sessions, by id').choices(['fit', 'held-out']),
  )
  .option('--rivals', 'add all of suites/rivals.yaml, and install its Python packages')
  .option('--no-thinking', 'leave out thinking blocks')
  .option('--out <dir>', 'write race.md, race.json and race.svg there')
  .action(race)
  .parseAsync()
  .catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
    console.error(error.message);
    process.exitCode = 1;
  });
