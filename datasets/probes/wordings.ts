import type { ProbeType } from '../../core/dataset.ts';
import type { Role } from '../../core/message.ts';
import type { Inventor } from './invent.ts';

/** One way to state a fact and to ask for it. `s` is an invented subject and `v` its value. */
export interface Wording {
  value: Exclude<keyof Inventor, 'name'>;
  /** Who may state it. */
  roles: readonly Role[];
  say(s: string, v: string): string;
  ask(s: string): string;
  /** Gives the new value without naming the old. */
  update?(s: string, v: string): string;
  /** Words that tell two things of one name apart. */
  twins?: readonly [string, string];
}

const USER = ['user'] as const;
const ASSISTANT = ['assistant'] as const;
const EITHER = ['user', 'assistant'] as const;
const TOOL = ['tool'] as const;

export const WORDINGS: Record<Exclude<ProbeType, 'unanswerable'>, readonly Wording[]> = {
  fact_recall: [
    {
      value: 'code',
      roles: USER,
      say: (s, v) => `By the way, our ${s} contract was filed under ${v}.`,
      ask: (s) => `Which reference would locate the agreement with ${s}?`,
    },
    {
      value: 'person',
      roles: USER,
      say: (s, v) => `Anything to do with ${s} needs sign-off from ${v}.`,
      ask: (s) => `Who approves ${s} matters?`,
    },
    {
      value: 'number',
      roles: EITHER,
      say: (s, v) => `The ${s} shipment came to ${v} units in all.`,
      ask: (s) => `How many items were delivered for ${s}?`,
    },
    {
      value: 'slug',
      roles: EITHER,
      say: (s, v) => `Paperwork for ${s} lives in the folder ${v}.`,
      ask: (s) => `Where would I find the ${s} documents?`,
    },
  ],
  fact_update: [
    {
      value: 'number',
      roles: USER,
      say: (s, v) => `The ${s} budget is capped at ${v} euros.`,
      update: (s, v) => `Finance has revised the ${s} cap to ${v} euros.`,
      ask: (s) => `How much may we spend on ${s}?`,
    },
    {
      value: 'person',
      roles: EITHER,
      say: (s, v) => `The ${s} account is handled by ${v}.`,
      update: (s, v) => `As of today the ${s} account has passed to ${v}.`,
      ask: (s) => `Who is in charge of ${s} at present?`,
    },
    {
      value: 'code',
      roles: EITHER,
      say: (s, v) => `Charges for ${s} go to cost centre ${v}.`,
      update: (s, v) => `From here on, ${s} charges go to ${v} instead.`,
      ask: (s) => `Where should a new ${s} expense be booked?`,
    },
  ],
  tool_fact: [
    {
      value: 'code',
      roles: TOOL,
      say: (s, v) => `notice: ${s} export queued with receipt ${v}`,
      ask: (s) => `What confirmation did we get back for ${s}?`,
    },
    {
      value: 'number',
      roles: TOOL,
      say: (s, v) => `[audit] ${s} ledger holds ${v} entries`,
      ask: (s) => `How many records were counted in ${s}?`,
    },
    {
      value: 'slug',
      roles: TOOL,
      say: (s, v) => `${s} snapshot saved as ${v}`,
      ask: (s) => `Which backup would restore ${s}?`,
    },
    {
      value: 'person',
      roles: TOOL,
      say: (s, v) => `warning: ${s} record is locked by ${v}`,
      ask: (s) => `Who is stopping us from editing ${s}?`,
    },
  ],
  preference: [
    {
      value: 'slug',
      roles: USER,
      say: (s, v) => `I like my ${s} reports laid out with the ${v} template.`,
      ask: (s) => `Which format should you use when writing up ${s} for me?`,
    },
    {
      value: 'code',
      roles: USER,
      say: (s, v) => `Whenever you mail me about ${s}, please start the subject with ${v}.`,
      ask: (s) => `What prefix do I want on ${s} messages?`,
    },
    {
      value: 'person',
      roles: USER,
      say: (s, v) => `For ${s} questions I would much rather deal with ${v}.`,
      ask: (s) => `Who is my favourite contact at ${s}?`,
    },
  ],
  reference: [
    {
      value: 'code',
      roles: ASSISTANT,
      say: (s, v) => `There is also an open ticket about ${s}, numbered ${v}.`,
      ask: (s) => `That ${s} thing you brought up earlier: how do I look it up?`,
    },
    {
      value: 'slug',
      roles: ASSISTANT,
      say: (s, v) => `You may find the ${s} checklist useful; it is published as ${v}.`,
      ask: (s) => `What was that ${s} guide you pointed me to called?`,
    },
    {
      value: 'person',
      roles: EITHER,
      say: (s, v) => `A similar problem at ${s} was once sorted out by ${v}.`,
      ask: (s) => `Who was that person from the ${s} story?`,
    },
  ],
  decision: [
    {
      value: 'slug',
      roles: EITHER,
      say: (s, v) => `On balance, we will take ${s} forward under plan ${v}.`,
      ask: (s) => `Which option was chosen for ${s}?`,
    },
    {
      value: 'person',
      roles: EITHER,
      say: (s, v) => `It is settled that the ${s} review goes to ${v}.`,
      ask: (s) => `Whom did we pick to assess ${s}?`,
    },
    {
      value: 'number',
      roles: EITHER,
      say: (s, v) => `Let's stop the ${s} trial once it reaches ${v} sign-ups.`,
      ask: (s) => `What limit did we agree on for ${s}?`,
    },
  ],
  entity: [
    {
      value: 'number',
      roles: EITHER,
      twins: ['north', 'south'],
      say: (s, v) => `The ${s} depot opens with door code ${v}.`,
      ask: (s) => `What do I key in to enter ${s}?`,
    },
    {
      value: 'code',
      roles: EITHER,
      twins: ['retail', 'wholesale'],
      say: (s, v) => `The ${s} account is registered as ${v}.`,
      ask: (s) => `Which identifier belongs to ${s}?`,
    },
    {
      value: 'person',
      roles: EITHER,
      twins: ['morning', 'evening'],
      say: (s, v) => `The ${s} shift is led by ${v}.`,
      ask: (s) => `Who supervises the ${s} crew?`,
    },
  ],
};
