import { join } from 'node:path';
import type { Probe, Session } from '../core/dataset.ts';
import { writeAtomically } from '../core/io/files.ts';
import { addSpend, type Bundle, type Replay } from '../core/records/bundle.ts';
import { packTrace } from '../core/records/packed-trace.ts';
import { paths, saveJson } from '../core/records/run-folder.ts';
import { writeDataset } from '../datasets/files/write.ts';
import type { Preset } from '../strategies/strategy.ts';
import type { Failing } from './replay/halt.ts';
import { runProbe } from './replay/probe.ts';
import { type Replayed, replay } from './replay/replay.ts';
import { caseSession, smallestCase } from './replay/smallest-case.ts';
import type { Run, Trial } from './trial.ts';

export interface CellRequest {
  session: Session;
  probe: Probe;
  trial: number;
  signal?: AbortSignal;
}

/** One preset's cells. Each session is replayed once a trial, and results are saved as they finish. */
export class Column {
  readonly preset: Preset;
  readonly #run: Run;
  readonly #dir: string;
  readonly #open = new Map<string, { replayed: Promise<Replayed>; waiting: Set<Probe> }>();
  /** The preset's first fault, until its smallest case is sought. */
  #failing: Failing | 'sought' | undefined;

  constructor({ preset, run, dir }: { preset: Preset; run: Run; dir: string }) {
    this.preset = preset;
    this.#run = run;
    this.#dir = dir;
  }

  /** `spentUsd` includes the session's summaries in the one cell that caused them to be written. */
  async cell({
    session,
    probe,
    trial: number,
    signal,
  }: CellRequest): Promise<{ bundle: Bundle; spentUsd: number | null }> {
    const trial: Trial = { run: this.#run, preset: this.preset, session, trial: number };
    trial.onFault = (failing) => {
      this.#failing ??= failing;
    };
    const key = `${number}/${session.id}`;
    const first = !this.#open.has(key);
    const open = this.#open.get(key) ?? {
      replayed: this.#replay(trial),
      waiting: new Set(session.probes),
    };
    this.#open.set(key, open);

    const replayed = await open.replayed;
    const bundle = await runProbe(probe, { trial, replayed, signal });
    await this.#addSmallestCase(bundle, trial);
    if (bundle.answer) writeAtomically(join(this.#dir, paths.response(bundle)), bundle.answer.text);
    saveJson(this.#dir, paths.bundle(bundle), bundle);
    open.waiting.delete(probe);
    if (open.waiting.size === 0) this.#open.delete(key);
    return { bundle, spentUsd: addSpend(bundle.spentUsd, first ? replayed.record.spentUsd : 0) };
  }

  async #replay(trial: Trial): Promise<Replayed> {
    const replayed = await replay(trial);
    await this.#addSmallestCase(replayed.record, trial);
    const { record } = replayed;
    saveJson(this.#dir, paths.replay(record), { ...record, trace: packTrace(record.trace) });
    return replayed;
  }

  async #addSmallestCase(record: Bundle | Replay, trial: Trial): Promise<void> {
    const failing = this.#failing;
    if (typeof failing !== 'object' || failing.fault !== record.fault) return;
    this.#failing = 'sought';
    record.smallestCase = await smallestCase(failing, trial);
    const sessions = [caseSession(record.smallestCase, trial.session.tools)];
    writeDataset(join(this.#dir, paths.smallestCase(this.preset.name)), { sessions });
  }
}
