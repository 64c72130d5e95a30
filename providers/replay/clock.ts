import type { Message } from '../../core/message.ts';

const SECONDS_BETWEEN_TURNS = 60;

/** The turn and time of a conversation. Without timestamps, calls follow at once and turns a minute apart. */
export class Clock {
  turn = 0;
  seconds = 0;
  #lastStamp: { time: number; seconds: number } | undefined;

  advance({ role, at }: Message): void {
    const time = at ? Date.parse(at) : Number.NaN;
    if (Number.isFinite(time) && this.#lastStamp) {
      const elapsed = (time - this.#lastStamp.time) / 1000;
      this.seconds = Math.max(this.seconds, this.#lastStamp.seconds + elapsed);
    } else if (role === 'user' && this.turn > 0) {
      this.seconds += SECONDS_BETWEEN_TURNS;
    }
    if (Number.isFinite(time)) this.#lastStamp = { time, seconds: this.seconds };
    if (role === 'user') this.turn++;
  }
}
