import type { Session } from '../core/dataset.ts';
import { lineageOf } from '../datasets/families.ts';
import type { Contents } from '../datasets/notes.ts';
import { Advisor } from './advice/advisor.ts';
import {
  AUDIT_VERSION,
  type Audit,
  type Call,
  type Compaction,
  type SessionAudit,
} from './audit.ts';
import { compactionsOf } from './compactions/compactions.ts';
import type { Notes } from './logs/notes.ts';
import { billedCalls } from './money/calls.ts';
import { resultsOf } from './money/carried.ts';
import { SeenCalls, timeOf } from './money/once.ts';
import { shortOutputOf } from './money/short-output.ts';
import { Spending } from './money/spending.ts';
import { addTo, costliestFirst, noParts, noTotals, Shares, sumOf } from './money/totals.ts';
import { timelineOf } from './page/timeline.ts';

const TIMELINES = 20;
/** Gemini CLI names its project by the folder that holds its chats. */
const CHATS_FOLDER = /([^\\/]+)[\\/]chats[\\/]/;
/** A git worktree that is kept inside its project, as `.worktrees/x` or `.claude/worktrees/x`. */
const WORKTREE = /(?<=.)[\\/]\.(claude[\\/])?worktrees[\\/].*/s;

/** Adds up logs one at a time, and keeps nothing of them but their figures. */
export class Auditor {
  readonly #since?: Date;
  readonly #notes: Notes;
  readonly #seen = new SeenCalls();
  readonly #spending = new Spending();
  readonly #advisor = new Advisor();
  readonly #shortOutput = { calls: 0, cost_usd: 0 };
  #repliesWithoutUsage = 0;
  readonly #sessions: SessionAudit[] = [];
  readonly #withTimeline: SessionAudit[] = [];
  /** How many sessions have asked for each id. */
  readonly #ids = new Map<string, number>();
  /** By the client's own name for a session: its id here, and whether all of it has been read. */
  readonly #named = new Map<string | undefined, { id: string; isWhole: boolean }>();
  /** Sub-agents whose parent is in another file, and so far goes by the client's name for it. */
  readonly #strays: SessionAudit[] = [];

  constructor({ since, notes }: { since?: Date; notes: Notes }) {
    this.#since = since;
    this.#notes = notes;
  }

  add(file: string, { sessions: all, format = 'dataset' }: Contents): void {
    const sessions = all.filter((session) => {
      const { id, excerpt } = lineageOf(session);
      return !(excerpt && this.#named.get(id)?.isWhole);
    });
    const skipped = 'Progress reports skipped for sub-agents that have a file of their own';
    this.#notes.count(skipped, all.length - sessions.length);
    const ids = new Map(sessions.map(({ id }) => [id, this.#uniqueId(id)]));
    for (const session of sessions) {
      const id = ids.get(session.id) as string;
      const { id: name, excerpt, project } = lineageOf(session);
      if (name && !this.#named.has(name)) this.#named.set(name, { id, isWhole: !excerpt });
      const calls = billedCalls(session);
      const own = this.#countedOf(session, calls);
      if (this.#since && own.length === 0) continue;
      const parent = session.recorded?.parent;
      const audit: SessionAudit = {
        id,
        parent: parent === undefined ? null : (ids.get(parent) ?? parent),
        file,
        project: project?.replace(WORKTREE, '') ?? CHATS_FOLDER.exec(file)?.[1] ?? null,
        client: format,
        started_at: session.messages.find(({ at }) => at)?.at ?? null,
        ...sumOf(own),
        compactions: this.#compactionsOf(session, calls),
      };
      this.#sessions.push(audit);
      if (parent !== undefined && !ids.has(parent)) this.#strays.push(audit);
      const unbilled = session.messages.filter(
        ({ role, usage, at }) =>
          role === 'assistant' &&
          !usage &&
          (!this.#since || Date.parse(at ?? '') >= this.#since.getTime()),
      );
      this.#repliesWithoutUsage += unbilled.length;
      addTo(this.#shortOutput, shortOutputOf(session, own));
      this.#spending.addCalls(id, own);
      this.#spending.addResults(id, resultsOf(session, calls, new Set(own)));
      this.#advisor.add(session, own, format);
      this.#offerTimeline(audit, session, own);
    }
  }

  #uniqueId(wanted: string): string {
    const number = (this.#ids.get(wanted) ?? 0) + 1;
    this.#ids.set(wanted, number);
    return number === 1 ? wanted : this.#uniqueId(`${wanted}-${number}`);
  }

  #countedOf(session: Session, calls: readonly Call[]): Call[] {
    const own = this.#seen.claim(calls);
    const repeats = 'Calls that forks, resumed sessions or copies repeat, counted once';
    this.#notes.count(repeats, calls.length - own.length);
    const since = this.#since?.getTime();
    if (since === undefined) return own;
    const times = own.map((call) => timeOf(call, session));
    this.#notes.count(
      'Calls with no time, which --since leaves out',
      times.filter(Number.isNaN).length,
    );
    return own.filter((_, index) => (times[index] as number) >= since);
  }

  #compactionsOf(session: Session, calls: readonly Call[]): Compaction[] {
    const edits = session.recorded?.edits?.filter(({ kind }) => kind === 'compaction') ?? [];
    const isCounted = edits.map(({ before, at, summary }) => {
      const last = calls.findLast(({ message }) => message < before);
      const time = at ? Date.parse(at) : last ? timeOf(last, session) : Number.NaN;
      const isNew = !last || this.#seen.claimAfter(last, `compaction ${summary}`);
      return isNew && (!this.#since || time >= this.#since.getTime());
    });
    if (!isCounted.includes(true)) return [];
    return compactionsOf(session, calls).filter((_, index) => isCounted[index]);
  }

  #offerTimeline(audit: SessionAudit, session: Session, calls: readonly Call[]): void {
    if (calls.length === 0) return;
    this.#withTimeline.push(audit);
    const [ousted] = this.#withTimeline.sort(costliestFirst).splice(TIMELINES);
    if (ousted) ousted.timeline = undefined;
    if (ousted !== audit) audit.timeline = timelineOf(session, calls);
  }

  result(): Omit<Audit, 'incomplete_files' | 'notes' | 'next'> {
    for (const stray of this.#strays.splice(0))
      stray.parent = this.#named.get(stray.parent ?? undefined)?.id ?? stray.parent;
    const sessions = this.#sessions.sort(costliestFirst);
    const [totals, parts, projects, agents] = [noTotals(), noParts(), new Shares(), new Shares()];
    for (const session of sessions) {
      addTo(totals, session.totals);
      addTo(parts, session.parts);
      projects.add(session.project ?? 'no named project', session.totals);
      agents.add(session.parent === null ? 'main' : 'sub-agent', session.totals);
    }
    return {
      version: AUDIT_VERSION,
      since: this.#since?.toISOString() ?? null,
      totals,
      parts,
      by_project: projects.list(),
      by_agent: agents.list(),
      ...this.#spending.result(),
      ...this.#advisor.result(),
      replies_without_usage: this.#repliesWithoutUsage,
      short_output: this.#shortOutput,
      sessions,
    };
  }
}
