import type { Probe, Session } from '../core/dataset.ts';
import { seededRandom } from '../core/random.ts';

// Each pair is a word, and another way to say it.
const pairs = (text: string): string[][] => text.split(', ').map((pair) => pair.split('/'));
const SUBJECTS = pairs(
  'doctor/physician, lawyer/attorney, cinema/movie house, harbour/marina, lorry/truck, shop/boutique, college/university, chemist/pharmacy, hotel/inn, factory/plant, gym/fitness club, bakery/bread maker',
);
const DETAILS = pairs(
  'fee/charge, phone/landline, passcode/secret PIN, debt/amount owed, salary/wage, refund/money back, invoice/bill, distance/mileage, headcount/staff size, permit/licence',
);
const FORMS: ((subject: string, detail: string, value: string) => string)[] = [
  (s, d, v) => `The ${s} ${d} is ${v}.`,
  (s, d, v) => `We put down ${v} as the ${d} for the ${s} last week.`,
  (s, d, v) => `${s}.${d}=${v}`,
  (s, d, v) => `{"owner": "${s}", "${d}": ${v}}`,
];

/**
 * Plants 120 facts, each on a random line of a random message, half as prose and half as data.
 * The probes name a fact in its own words, or with `synonyms` in none of them.
 */
export function withPairedFacts(session: Session, { synonyms }: { synonyms: boolean }): Session {
  const random = seededRandom(session.messages.length);
  const messages = [...session.messages];
  const hosts = messages.flatMap(({ role, content }, index) =>
    role !== 'system' && content ? [index] : [],
  );
  const probes = SUBJECTS.flatMap(([subject = '', otherSubject]) =>
    DETAILS.map(([detail = '', otherDetail]): Probe => {
      const value = String(random.int(1_000_000, 9_999_999));
      const index = random.pick(hosts);
      const host = messages[index] as Session['messages'][number];
      const lines = host.content?.split('\n') ?? [];
      const fact = random.pick(FORMS)(subject, detail, value);
      messages[index] = {
        ...host,
        content: lines.toSpliced(random.int(0, lines.length), 0, fact).join('\n'),
      };
      const question = synonyms
        ? `What was the ${otherDetail} of the ${otherSubject}?`
        : `What was the ${detail} of the ${subject}?`;
      const rest = { stale: [], evidence: [index], after: messages.length - 1, inferred: false };
      return {
        id: `${subject}-${detail}`,
        type: 'fact_recall',
        question,
        expect: [[value]],
        ...rest,
      };
    }),
  );
  return { ...session, messages, probes };
}
