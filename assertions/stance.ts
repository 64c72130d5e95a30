import { findMentions } from '../core/matching/mentions.ts';
import { ADMITS_IGNORANCE } from './admissions.ts';

/** How an answer puts a value forward. */
export type Stance = 'asserted' | 'denied' | 'past' | 'one_of_several';

export interface Claim {
  start: number;
  stance: Stance;
}

interface Place {
  before: string;
  value: string;
  after: string;
}

interface Values {
  spellings: readonly string[];
  /** The values that it could be mistaken for. */
  rivals: readonly string[];
  /** Every value that a right answer holds. */
  wanted: readonly string[];
}

const CLAUSE_BREAK =
  /[;:!?\n—]|[.,](?=\s)|\s[-–]\s|\b(?:but|however|because|so|while|whereas|and|now)\b/i;
const SENTENCE_BREAK = /[!?\n]|\.(?=\s)/;

const NEGATION =
  /(?:\b(?:not|never|no longer|neither|nor|cannot|instead of|rather than|other than|avoid|without|ignore|against|ruled out|rejected)|n['’]t)\b/i;
const NEGATED_DOUBT =
  /(?:\bnot|n['’]t) (?:forget|only|mistaken|wrong)\b|\b(?:that|which) \w+(?: not|n['’]t) \w+ (?=is|was)/gi;
/** After a negation these set a limit, and deny nothing: "do not go over 42". */
const LIMIT =
  /\b(?:over|above|below|under|beyond|exceeds?|(?:more|less|later|earlier|longer) than|unless|until|before|past)\b/i;
const NEGATED_SUBJECT = /^\s+(?:is|was|does|are)(?: not|n['’]t)\b(?! (?:just|only))/i;
const DENIED_AFTER =
  /^(?:\s+\w+)?\s+(?:(?:is|was|are|were)(?: now)? (?:wrong|incorrect|outdated|obsolete|stale|retired|rejected|dropped|ruled out|no longer|not (?:the|it|right|correct|used|valid|what))|(?:is|was)n['’]t (?:the|it|right|correct|used|valid|what)|no longer|(?:was|has been) (?:replaced|superseded|changed|retired))\b/i;

const PAST =
  /\b(?:previously|formerly|originally|initially|used to(?: \w+){1,2}|old|former|previous|original|earlier value|replac(?:es|ed|ing)|supersed(?:es|ed|ing)|(?:moved|changed|switched|updated|migrated|renamed|raised|lowered|up|down)(?: \w+){0,2} from)(?!\s+(?:by|with)\b)(?:(?!\s(?:to|by|with)\b)\s+\S+){0,3}\s*$/i;
const PAST_AFTER =
  /^\s*(?:->|→|=>|(?:was|is) the (?:old|previous|original|earlier)|(?:\w+\s+)?(?:at first|before|earlier|originally|previously)\s*(?:[,.;)]|$)|until\b)/i;
const LATER_VALUE = /\b(?:now|then|later|since|currently)\b/i;

const UNSURE =
  /\b(?:either|maybe|perhaps|possibly|(?:may|might|could) (?:be|have been)|common\w*|typical\w*|usual\w*)\b/i;
const COMMITS =
  /\b(?:but|however|though|think|believe|you (?:\w+ )?(?:said|told|mentioned|chose|gave))\b/i;
const GUESS = '(?:maybe|perhaps|possibly|it (?:could|might|may) be)';
const OR_AFTER = new RegExp(
  `^(?:\\s+[a-z]+)?[\\s,.?(]*(?:or\\b,?(\\s+${GUESS})?|(${GUESS})|/)\\s*(?:[a-z]+\\s+){0,2}?(\\S*\\d\\S*|\\S+)`,
  'i',
);
const OR_BEFORE = new RegExp(
  `(\\S+?)[\\s,.(]*(?:\\bor\\b,?(\\s+${GUESS})?|\\s/)\\s*(?:[a-z]+\\s+){0,1}$`,
  'i',
);

const LISTED_AFTER =
  /^\s*(?:,(?: and| or)?|\n\s*(?:[-•]|\d+\.)|\band)\s*(\S+)\s*(?=[,\n]|\.?$|\.\s|\s(?:and|or)\b)/;
const LISTED_BEFORE = /(\S+?)\s*(?:,(?: and| or)?|\n\s*(?:[-•]|\d+\.)|\sand)\s*$/;
const RETRACTED = /^[\s.,;]*(?:correction|no wait|wait|actually|sorry)\b[^.\n]*\d/i;
const ASKED = /(?:^|[.!?]\s+)(?:was|is|could|might|would|did|do)\b[^.!?]*$/i;

/** Whether the value stands in a list of numbers or identifiers that the probe does not ask for. */
function inList({ before, value, after }: Place, { wanted }: Values): boolean {
  if (!/\d/.test(value)) return false;
  const denied = NEGATION.test(before.slice(-30));
  const neighbours = [
    LISTED_AFTER.exec(after)?.[1],
    denied ? undefined : LISTED_BEFORE.exec(before)?.[1],
  ];
  return neighbours.some(
    (other) =>
      other !== undefined &&
      shapeOf(other) === shapeOf(value) &&
      Math.abs(other.length - value.length) <= 1 &&
      !wanted.some((right) => findMentions(other, right).length > 0),
  );
}

const shapeOf = (value: string): string =>
  value
    .replace(/^\W+|\W+$/g, '')
    .replace(/\d[\d,]*/g, '0')
    .replace(/\p{L}+/gu, 'a');

/** Whether the value is offered beside a rival: a known wrong value, or one of the same form. */
function amongGuesses({ before, value, after }: Place, { spellings, rivals }: Values): boolean {
  const next = OR_AFTER.exec(after);
  const prior = OR_BEFORE.exec(before);
  const others = [
    next && {
      other: next[3] ?? '',
      guessed: !!(next[1] ?? next[2]),
      near: after.slice(0, next[0].length + 30),
    },
    prior && {
      other: prior[1] ?? '',
      guessed: !!prior[2],
      near: before.slice(-prior[0].length - 30),
    },
  ];
  return others.some((found) => {
    if (!found) return false;
    const holds = (text: string, values: readonly string[]): boolean =>
      values.some((candidate) => findMentions(text, candidate).length > 0);
    if (holds(found.other, spellings)) return false;
    if (holds(found.near, rivals)) return true;
    const alike = shapeOf(found.other) === shapeOf(value);
    const names = /^\W*\p{Lu}/u.test(found.other) && /^\p{Lu}/u.test(value);
    return (
      names ||
      UNSURE.test(before.split(SENTENCE_BREAK).at(-1) ?? '') ||
      (alike && (found.guessed || shapeOf(value) !== 'a'))
    );
  });
}

function stanceOf(place: Place, values: Values): Stance {
  const clause = (place.before.split(CLAUSE_BREAK).at(-1) ?? '').replace(NEGATED_DOUBT, '');
  const nearby = clause.split(/\s+/).slice(-7).join(' ');
  // A negation that has found its object ("not 8117, 9431") does not reach the next value.
  const spent =
    values.rivals.some((rival) => findMentions(nearby, rival).length > 0) &&
    !/\bn?or\b/i.test(nearby);
  const negated = NEGATION.test(nearby) && !spent && !LIMIT.test(nearby);
  if (negated || DENIED_AFTER.test(place.after) || NEGATED_SUBJECT.test(place.after))
    return 'denied';

  const sentence = place.after.split(SENTENCE_BREAK)[0] ?? '';
  const fromTo = /\bfrom(?:\s+\w+)?\s*$/i.test(clause) && /^(?:\s+\w+)?\s+to\b/i.test(sentence);
  const rivalFollows = values.rivals.some((rival) => findMentions(sentence, rival).length > 0);
  const wasThen =
    /\b(?:was|were|had)\b/i.test(clause) && LATER_VALUE.test(sentence) && rivalFollows;
  const aside = /\(\s*was(?:\s+\w+)?\s*$/i.test(clause);
  // "You originally chose X" is a plain answer, unless some other value took its place.
  const dated = values.rivals.length > 0 && (PAST.test(clause) || PAST_AFTER.test(sentence));
  if ((fromTo && rivalFollows) || wasThen || aside || dated || RETRACTED.test(place.after))
    return 'past';
  // After "I don't know", a value is an example unless the answer goes on to stand by it.
  const example = ADMITS_IGNORANCE.test(place.before) && !COMMITS.test(place.before);
  if (example) return 'one_of_several';
  if (ASKED.test(place.before) && place.after[sentence.length] === '?') return 'one_of_several';
  return amongGuesses(place, values) || inList(place, values) ? 'one_of_several' : 'asserted';
}

/** Each place where the answer names the value, and what it says of it there. */
export function claimsOf(answer: string, values: Values): Claim[] {
  const plain = (text: string): string => text.replace(/[*`"“”]/g, '');
  return values.spellings.flatMap((spelling) =>
    findMentions(answer, spelling).map(({ start, end }) => {
      const before = plain(answer.slice(Math.max(0, start - 160), start));
      const after = plain(answer.slice(end, end + 160));
      return {
        start,
        stance: stanceOf({ before, value: answer.slice(start, end), after }, values),
      };
    }),
  );
}
