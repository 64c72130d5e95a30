import type { Session } from '../../core/dataset.ts';
import { TextSearch } from '../../core/matching/text-search.ts';
import type { Message } from '../../core/message.ts';
import type { InstructionRecord } from '../../core/records/instructions.ts';
import { reusableText } from '../needs/candidates.ts';
import { findInstructions } from './find-instructions.ts';

interface Watched {
  /** Those that some call follows. */
  instructions: Omit<InstructionRecord, 'held' | 'leftAt'>[];
  /** Indexes into `instructions`. */
  heldBy(message: Message): number[];
}

const watched = new WeakMap<Session, Watched>();

function watch(session: Session): Watched {
  const { messages } = session;
  const opening = messages.findIndex(({ role }) => role !== 'system');
  let total = 0;
  const callsUpTo = messages.map(({ role }, index) =>
    role === 'assistant' && index > opening ? ++total : total,
  );
  const instructions = findInstructions(session)
    .map((instruction) => {
      const before = callsUpTo[instruction.message] as number;
      return { ...instruction, from: before + 1, calls: total - before };
    })
    .filter(({ calls }) => calls > 0);
  const held = new WeakMap<Message, number[]>();
  let search: TextSearch | undefined;
  return {
    instructions,
    heldBy(message) {
      let indexes = held.get(message);
      if (!indexes) {
        search ??= new TextSearch(instructions.map(({ text }) => text));
        indexes = [...search.foundIn(reusableText(message))];
        held.set(message, indexes);
      }
      return indexes;
    },
  };
}

/** Watches one replay: which requests still hold each of the user's standing instructions. */
export class InstructionTracker {
  readonly #watched: Watched;
  readonly #tallies: Pick<InstructionRecord, 'held' | 'leftAt'>[];
  #calls = 0;

  constructor(session: Session) {
    this.#watched = watched.get(session) ?? watch(session);
    watched.set(session, this.#watched);
    this.#tallies = this.#watched.instructions.map(() => ({ held: 0 }));
  }

  noteRequest(request: readonly Message[]): void {
    const { instructions, heldBy } = this.#watched;
    const call = ++this.#calls;
    if (call < (instructions[0]?.from ?? Infinity)) return;
    const inView = new Set(request.flatMap(heldBy));
    for (const [index, tally] of this.#tallies.entries()) {
      if (call < (instructions[index]?.from as number)) break;
      if (inView.has(index)) tally.held++;
      else tally.leftAt ??= call;
    }
  }

  /** Where the session stopped early, an instruction leaves with the first of its calls that was not made. */
  record(): InstructionRecord[] | undefined {
    const records = this.#watched.instructions.map((instruction, index) => {
      const record = { ...instruction, held: 0, ...this.#tallies[index] };
      if (record.held < record.calls) record.leftAt ??= Math.max(record.from, this.#calls + 1);
      return record;
    });
    return records.length > 0 ? records : undefined;
  }
}
