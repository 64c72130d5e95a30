// Finds the needs of each session of a file, and follows them through the presets that are named.
// Prints the mean time in that code alone, after a warm-up on other text.
import type { Session } from '../../core/dataset.ts';
import { O200K } from '../../core/tokens.ts';
import { reader } from '../../models/reader/reader.ts';
import { NeedsTracker } from '../../providers/needs/needs-tracker.ts';
import { needsOf } from '../../providers/needs/session-needs.ts';
import { replay } from '../../providers/replay/replay.ts';
import { loadPreset } from '../../strategies/load-preset.ts';
import { readJson } from './measure.ts';

const [file = '', ...presets] = process.argv.slice(2);
const run = { model: reader, mode: 'replay' as const, window: 4_000_000, scale: O200K };
let ms = 0;

function timed<Args extends unknown[], Result>(work: (...args: Args) => Result) {
  return function (this: unknown, ...args: Args): Result {
    const start = process.cpuUsage();
    const result = work.apply(this, args);
    const { user, system } = process.cpuUsage(start);
    ms += (user + system) / 1000;
    return result;
  };
}

const tracker = NeedsTracker.prototype;
tracker.noteChange = timed(tracker.noteChange);
tracker.noteRequest = timed(tracker.noteRequest);
tracker.record = timed(tracker.record);

const [warmUp, ...sessions] = readJson<[Session, ...Session[]]>(file);
needsOf(warmUp.messages);
let needs = 0;
for (const session of sessions) {
  needs += [...timed(needsOf)(session.messages).byCall.values()].flat().length;
  for (const name of presets)
    await replay({ run, preset: await loadPreset({ preset: name }), session, trial: 1 }, []);
}
console.log(JSON.stringify({ ms: ms / sessions.length, needs: needs / sessions.length }));
