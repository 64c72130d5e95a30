/** How long one of the user's standing instructions stayed in view, word for word, under one preset. */
export interface InstructionRecord {
  text: string;
  /** The index of the message that first gave it. */
  message: number;
  /** The first call after that message, from 1. */
  from: number;
  /** The recorded calls from there on, and how many of them held it. One that was not made did not. */
  calls: number;
  held: number;
  /** The first call that lacked it. */
  leftAt?: number;
}
