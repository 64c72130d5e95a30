import { join } from 'node:path';
import type { Probe, Session } from '../core/dataset.ts';
import { writeAtomically } from '../core/io/files.ts';
import { addSpend, type Bundle, type Replay } from '../core/records/bundle.ts';
import { packTrace } from '../core/records/packed-trace.ts';
import { paths, saveJson } from '../core/records/run-folder.ts';
import { writeDataset } from '../datasets/files/write.ts';
import type { Preset } from '../strategies/strategy.ts';
import type { Failing } from './replay/fault.ts';
import { runProbe } from './replay/probe.ts';
import { type Replayed, replay } from './replay/replay.ts';
import { caseSession, smallestCase } from './replay/smallest-case.ts';
import type { Conditions, Trial } from './trial.ts';

export interface CellRequest {
  session: Session;
  probe: Probe;
  /** All of the session's probes that the run asks. Its replay is kept until the last of them. */
  asked?: Probe[];
  trial: number;
  signal?: AbortSignal;
}

/** One preset's cells. Each session is replayed once a trial, and results are saved as they finish. */
export class Column {
  readonly preset: Preset;
  readonly #run: Conditions;
  readonly #dir: string;
  readonly #open = new Map<string, { replayed: Promise<Replayed>; waiting: Set<Probe> }>();
  /** The preset's first fault, until its smallest case is sought. */
  #failing: Failing | 'sought' | undefined;

  constructor({ preset, run, dir }: { preset: Preset; run: Conditions; dir: string }) {
    this.preset = preset;
    this.#run = run;
    this.#dir = dir;
  }

  /** `spentUsd` includes the session's summaries in the one cell that caused them to be written. */
  async cell({
    session,
    probe,
    asked = session.probes,
    trial: number,
    signal,
  }: CellRequest): Promise<{ bundle: Bundle; spentUsd: number | null }> {
    const trial: Trial = { run: this.#run, preset: this.preset, session, trial: number };
    trial.onFault = (failing) => {
      this.#failing ??= failing;
    };
    const key = `${number}/${session.id}`;
    let open = this.#open.get(key);
    const first = !open?.waiting.has(probe);
    if (!open || first) open = { replayed: this.#replay(trial, asked), waiting: new Set(asked) };
    open.waiting.delete(probe);
    if (open.waiting.size > 0) this.#open.set(key, open);
    else this.#open.delete(key);

    const replayed = await open.replayed;
    const bundle = await runProbe(probe, { trial, replayed, signal });
    await this.#addSmallestCase(bundle, trial);
    if (bundle.answer) writeAtomically(join(this.#dir, paths.response(bundle)), bundle.answer.text);
    saveJson(this.#dir, paths.bundle(bundle), bundle);
    return { bundle, spentUsd: addSpend(bundle.spentUsd, first ? replayed.record.spentUsd : 0) };
  }

  async #replay(trial: Trial, asked: Probe[]): Promise<Replayed> {
    const replayed = await replay(trial, asked);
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
