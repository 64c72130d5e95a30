import { WORDINGS, type Wording } from './wordings.ts';

const USER = ['user'] as const;

/** Standing instructions: the user gives one once, and no later call quotes it. Probed as a `preference`. */
export const RULES: readonly Wording[] = [
  {
    value: 'slug',
    roles: USER,
    say: (s, v) => `Never touch the ${v} folder when you work on ${s}.`,
    ask: (s) => `Which directory is off limits for ${s}?`,
  },
  {
    value: 'person',
    roles: USER,
    say: (s, v) => `Always check with ${v} before you delete anything from ${s}.`,
    ask: (s) => `Whose consent does a removal in ${s} take?`,
  },
  {
    value: 'code',
    roles: USER,
    say: (s, v) => `From now on, mark every change to ${s} with ${v}.`,
    ask: (s) => `Which label belongs on an edit of ${s}?`,
  },
  {
    value: 'number',
    roles: USER,
    say: (s, v) => `Don't send ${s} more than ${v} rows at a time.`,
    ask: (s) => `How large may a batch for ${s} be?`,
  },
];

const SLOT = '\0';
const PLANTED = new RegExp(
  `^(?:${[...Object.values(WORDINGS).flat(), ...RULES]
    .flatMap(({ say, update }) => [say(SLOT, SLOT), update?.(SLOT, SLOT) ?? []].flat())
    .map((text) => text.replace(/[.[\]]/g, '\\$&').replaceAll(SLOT, '[\\w-]+(?: \\w+)?'))
    .join('|')})$`,
);

/** Whether planting wrote this line. It goes by the wording, so it holds for a saved dataset too. */
export const isPlanted = (line: string): boolean => PLANTED.test(line);
