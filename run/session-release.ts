import type { Session } from '../core/dataset.ts';
import type { CellKey } from '../providers/trial.ts';

/**
 * Counts, indexes and needs are remembered for as long as their message lives, and come to many times
 * its size. So once a session's cells are done, a copy takes its place, and they are all let go.
 */
export class SessionRelease {
  readonly #sessions: Map<string, Session>;
  readonly #cells = new Map<string | undefined, { all: number; done: number }>();

  constructor(sessions: Map<string, Session>, rows: readonly Partial<CellKey>[], columns: number) {
    this.#sessions = sessions;
    for (const [id, { length }] of Map.groupBy(rows, ({ session }) => session))
      this.#cells.set(id, { all: length * columns, done: 0 });
  }

  noteDone(id: string): void {
    const [cells, session] = [this.#cells.get(id), this.#sessions.get(id)];
    // promptfoo's own `repeat` asks for them all again.
    if (!cells || !session || ++cells.done % cells.all > 0) return;
    const messages = session.messages.map((message) => ({ ...message }));
    this.#sessions.set(id, { ...session, messages });
  }
}
