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
import { type Conditions, NEEDS, type Trial } from './trial.ts';

export interface CellRequest {
  session: Session;
  probe: Probe;
  /** All of the session's probes that the run asks. Its replay is kept until the last of them. */
  asked?: Probe[];
  /** The run also shows the session's needs, from the same replay. */
  hasNeedsRow?: boolean;
  trial: number;
  signal?: AbortSignal;
}

type Row = Probe | typeof NEEDS;
type SessionRequest = Omit<CellRequest, 'probe'>;

/** One preset's cells. Each session is replayed once a trial, and results are saved as they finish. */
export class Column {
  readonly preset: Preset;
  readonly #run: Conditions;
  readonly #dir: string;
  readonly #open = new Map<
    string,
    { trial: Trial; replayed: Promise<Replayed>; waiting: Set<Row> }
  >();
  /** The preset's first fault, until its smallest case is sought. */
  #failing: Failing | 'sought' | undefined;

  constructor({ preset, run, dir }: { preset: Preset; run: Conditions; dir: string }) {
    this.preset = preset;
    this.#run = run;
    this.#dir = dir;
  }

  /** `spentUsd` includes the session's summaries in the one cell that caused them to be written. */
  async cell(
    request: CellRequest,
  ): Promise<{ bundle: Bundle; session: Replay; spentUsd: number | null }> {
    const { probe, signal } = request;
    const { trial, replayed, spentUsd } = await this.#share(probe, request);
    const bundle = await runProbe(probe, { trial, replayed, signal });
    await this.#addSmallestCase(bundle, trial);
    if (bundle.answer) writeAtomically(join(this.#dir, paths.response(bundle)), bundle.answer.text);
    saveJson(this.#dir, paths.bundle(bundle), bundle);
    return { bundle, session: replayed.record, spentUsd: addSpend(bundle.spentUsd, spentUsd) };
  }

  /** The cell in a session's row of needs. */
  async needs(request: SessionRequest): Promise<{ replay: Replay; spentUsd: number | null }> {
    const { replayed, spentUsd } = await this.#share(NEEDS, { ...request, hasNeedsRow: true });
    return { replay: replayed.record, spentUsd };
  }

  /** The session's replay, which the first of its rows starts and pays for, and the last lets go. */
  async #share(
    row: Row,
    { session, asked = session.probes, hasNeedsRow, trial: number }: SessionRequest,
  ): Promise<{ trial: Trial; replayed: Replayed; spentUsd: number | null }> {
    const key = `${number}/${session.id}`;
    let open = this.#open.get(key);
    const first = !open?.waiting.has(row);
    if (!open || first) {
      const trial: Trial = { run: this.#run, preset: this.preset, session, trial: number };
      trial.onFault = (failing) => {
        this.#failing ??= failing;
      };
      const waiting = new Set<Row>(hasNeedsRow ? [...asked, NEEDS] : asked);
      open = { trial, replayed: this.#replay(trial, asked), waiting };
    }
    open.waiting.delete(row);
    if (open.waiting.size > 0) this.#open.set(key, open);
    else this.#open.delete(key);

    const replayed = await open.replayed;
    return { trial: open.trial, replayed, spentUsd: first ? replayed.record.spentUsd : 0 };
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
