import type { Message } from '../../core/message.ts';
import { type Block, bare, blocksOf, fileOf } from './blocks.ts';
import { sourcesOf } from './sources.ts';
import { NEVER, type Passage, type Term, Terms, type Text } from './terms.ts';

/** A name counts twice. */
const TELLING_WORDS = 3;

export const estimate = (line: string): number => line.trim().length / 3.8 + 1.5;

/** All that a history has said, and when. It is worked out from the history alone, so it is never saved. */
export class Memory {
  /** By place. */
  readonly texts: Text[][] = [];
  readonly passages: Passage[] = [];
  /** How many replies there have been. */
  time = 0;
  /** How many of them answered the user, and how many passed a tool a name from earlier. */
  #answers = 0;
  #reuses = 0;
  #last: Message | undefined;
  readonly #terms = new Terms();
  readonly #latest = new Map<string, Passage>();
  readonly #held = new WeakMap<Message, Term[]>();

  /** From 0 where the past serves the agent's calls, to 1 where it serves its answers. */
  get talk(): number {
    return this.#answers / (this.#answers + this.#reuses + 1);
  }

  /** Whether the history up to `end` goes on from what this has read. Another copy of it may not. */
  leadsTo(history: readonly Message[], end: number): boolean {
    return this.texts.length <= end && history[this.texts.length - 1] === this.#last;
  }

  follow(history: readonly Message[], end: number): void {
    for (let place = this.texts.length; place < end; place++) {
      this.#last = history[place] as Message;
      const { role, tool_calls } = this.#last;
      if (role === 'assistant') this.time++;
      if (role === 'assistant' && !tool_calls?.length) this.#answers++;
      const texts = this.read(history, place);
      const inputs = texts.flatMap(({ voice, passages }) => (voice === 'call' ? passages : []));
      if (inputs.some(({ names }) => names.some(({ seen }) => seen > 0))) this.#reuses++;
      this.texts.push(texts);
      this.#held.set(this.#last, shownBy(texts));
      for (const text of texts) this.#note(text);
    }
  }

  /** The lines and names that these messages show. */
  inView(messages: readonly Message[]): Set<Term> {
    const shown = new Set<Term>();
    for (const message of messages) {
      // What a message shows does not depend on who said it.
      const terms =
        this.#held.get(message) ?? shownBy(this.read([{ ...message, role: 'assistant' }], 0));
      this.#held.set(message, terms);
      for (const term of terms) shown.add(term);
    }
    return shown;
  }

  lineOf(line: string): Term {
    return this.#terms.of('line', bare(line));
  }

  /** Cuts up a message, without remembering it. */
  read(history: readonly Message[], place: number): Text[] {
    return sourcesOf(history, place).map((source, index) => {
      const { voice, subject, label, isReplaced } = source;
      const files = source.files.map((file) => this.#terms.of('file', file));
      const [{ time }, { names }] = [this, this.lineOf(subject)];
      const text: Text = {
        voice,
        subject,
        label,
        isReplaced,
        files,
        names,
        place,
        index,
        time,
        passages: [],
      };
      text.passages = blocksOf(source.text).map((block, at) => this.#passageOf(block, text, at));
      return text;
    });
  }

  #passageOf({ lines, at, piece }: Block, source: Text, index: number): Passage {
    const [telling, words] = [[] as Term[], new Set<Term>()];
    const names = new Set(at?.file ? this.#terms.namesIn(at.file) : []);
    let tokens = 0;
    for (const whole of lines) {
      const line = this.lineOf(whole);
      const file = at ? undefined : fileOf(whole);
      if (line.words.length + line.names.length >= TELLING_WORDS) telling.push(line);
      for (const word of line.words) words.add(word);
      for (const name of line.names) names.add(name);
      if (file) for (const name of this.#terms.namesIn(file)) names.add(name);
      tokens += estimate(whole);
    }
    return {
      lines,
      at,
      piece,
      source,
      index,
      tokens,
      telling,
      words: [...words],
      names: [...names],
      isRepeated: false,
    };
  }

  #note(text: Text): void {
    const { voice, place, time, isReplaced } = text;
    const note = (term: Term): void => {
      if (term.place !== place) term.seen++;
      term.place = place;
      term.seenAt = time;
      if (voice === 'call' && term.usedAt !== time) term.used++;
      if (voice === 'call') term.usedAt = time;
      else if (voice !== 'result') term.saidAt = time;
    };
    const [first] = text.passages;
    for (const file of text.files) {
      note(file);
      if (first && !isReplaced) file.holders.push(first);
      if (voice === 'call' && (isReplaced || (first?.lines.length ?? 0) > 2)) file.editedAt = time;
    }
    for (const passage of text.passages) {
      for (const terms of [passage.telling, passage.words, passage.names])
        for (const term of terms) note(term);
      // A line that an edit takes out and puts back, or that shows up again, still stands.
      for (const line of passage.telling) line.editedAt = isReplaced ? time : NEVER;
      if (isReplaced) continue;
      for (const term of passage.words) term.holders.push(passage);
      for (const term of passage.names) term.holders.push(passage);
      const key = `${text.subject}\n${passage.lines.join('\n').trim()}`;
      const same = this.#latest.get(key);
      if (same && same.source !== text) same.isRepeated = true;
      this.#latest.set(key, passage);
      this.passages.push(passage);
    }
  }
}

function shownBy(texts: readonly Text[]): Term[] {
  return texts.flatMap(({ passages }) =>
    passages.flatMap(({ telling, names }) => [...telling, ...names]),
  );
}
