import { isNamed } from '../../core/corpus.ts';
import type { Dataset, Probe, Session } from '../../core/dataset.ts';
import { findMentions, mentions } from '../../core/matching/mentions.ts';
import { type Message, textOf } from '../../core/message.ts';
import { historyFault } from '../../core/validity.ts';
import { origins } from '../origins.ts';
import { clauseAround, NOT_CURRENT, rivalFinder } from '../probes/rival-values.ts';

export interface Finding {
  severity: 'error' | 'warning';
  place: string;
  cause: string;
  remedy: string;
}

type Fault = Omit<Finding, 'place'>;

interface Case {
  session: Session;
  probe: Probe;
  /** The text of each message up to the probe. */
  texts: string[];
}

/** How many messages on a repeat still belongs to the first mention: a call, its result, a reply. */
const ECHO_REACH = 3;

const error = (cause: string, remedy: string): Fault => ({ severity: 'error', cause, remedy });
const warning = (cause: string, remedy: string): Fault => ({ severity: 'warning', cause, remedy });

/** Finds the probes whose result would not measure memory: absent, leaked or contradicted facts. */
export function checkDataset({ source, sessions }: Dataset): Finding[] {
  return sessions.flatMap((session) => {
    const locate =
      (item: Session | Probe, name: string) =>
      (fault: Fault): Finding => ({
        ...fault,
        place: origins.get(item)?.place() ?? source,
        cause: `${name}: ${fault.cause}`,
      });
    const texts = session.messages.map(textOf);
    const ofProbes = session.probes.flatMap((probe) => {
      if (probe.type === 'question')
        return questionFaults(probe, session).map(locate(probe, `question "${probe.id}"`));
      const subject = { session, probe, texts: texts.slice(0, probe.after + 1) };
      return [absent, leaked, staleFaults, contradicted]
        .flatMap((check) => check(subject))
        .map(locate(probe, `session "${session.id}", probe "${probe.id}"`));
    });
    return [...sessionFaults(session).map(locate(session, `session "${session.id}"`)), ...ofProbes];
  });
}

function sessionFaults(session: Session): Fault[] {
  const fault = historyFault(session.messages);
  if (fault) {
    const cause = `${nameMessages(session, fault.messages)}: ${fault.cause}.`;
    return [error(cause, 'Give each message content, and each call its result.')];
  }
  if (session.probes.length > 0) return [];
  return [warning('it has no probes.', 'Write some, or a run will plant synthetic facts in it.')];
}

function questionFaults({ expect, sources = [] }: Probe, { corpus }: Session): Fault[] {
  const named =
    corpus?.documents.filter((document) => sources.some((source) => isNamed(document, source))) ??
    [];
  const texts = named.map(({ text }) => text);
  return expect
    .filter((spellings) => texts.length > 0 && holders(texts, spellings).length === 0)
    .map(([value]) =>
      warning(
        `"${value}" appears in none of its sources.`,
        'Check its `expect` and its `sources`.',
      ),
    );
}

/** The indexes of the texts that hold any of the spellings. */
function holders(texts: readonly string[], spellings: readonly string[]): number[] {
  return texts.flatMap((text, i) => (spellings.some((value) => mentions(text, value)) ? [i] : []));
}

function nameMessages({ messages }: Session, indexes: readonly number[]): string {
  const names = indexes.slice(0, 5).map((index) => {
    const line = origins
      .get(messages[index] as Message)
      ?.place()
      .match(/\d+$/)?.[0];
    return `message ${index}${line ? ` (line ${line})` : ''}`;
  });
  return names.join(', ') + (indexes.length > 5 ? ` and ${indexes.length - 5} more` : '');
}

function absent({ session, probe, texts }: Case): Fault[] {
  if (probe.inferred) return [];
  return probe.expect.flatMap((spellings) => {
    const found = holders(texts, spellings);
    if (found.some((index) => probe.evidence.includes(index))) return [];
    const value = `"${spellings[0]}"`;
    if (found.length > 0) {
      const cause = `${value} is not in its evidence, but in ${nameMessages(session, found)}.`;
      return [error(cause, 'Correct `evidence` (indexes count from 0), or leave it out.')];
    }
    const later = holders(session.messages.map(textOf), spellings).slice(0, 1);
    if (later.length > 0) {
      const cause = `${value} first appears in ${nameMessages(session, later)}, after the probe is asked.`;
      return [error(cause, 'Raise `after`, or mark the probe `type: unanswerable`.')];
    }
    const remedy =
      'Add the fact to the conversation, or mark the probe `type: unanswerable` or `inferred: true`.';
    return [error(`${value} appears in no message.`, remedy)];
  });
}

function leaked(subject: Case): Fault[] {
  const leaks = subject.probe.expect.map((spellings) => leaksOf(subject, spellings));
  const whole = leaks.every((faults) => faults.length > 0);
  // An ordinary word beside the telling value, like "TLS" beside a port, gives little away.
  return leaks.flatMap((faults, entry) =>
    whole || /\d/.test(subject.probe.expect[entry]?.[0] ?? '')
      ? faults
      : faults.map(({ cause, remedy }) => warning(cause, remedy)),
  );
}

function leaksOf({ session, probe, texts }: Case, spellings: readonly string[]): Fault[] {
  const faults: Fault[] = [];
  const leak = (text: string, where: string, remedy: string): void => {
    const value = spellings.find((spelling) => mentions(text, spelling));
    if (value !== undefined) faults.push(error(`"${value}" is leaked by ${where}.`, remedy));
  };
  leak(probe.question, 'the question', 'Reword the question so that it does not hold its answer.');
  // An inferred answer, such as "yes", may occur anywhere without giving anything away.
  if (probe.inferred) return faults;
  const alwaysSent = 'Every preset sends that, so remove it there or ask for another fact.';
  const schemas = session.tools.map((tool) => Object.values(tool.function));
  leak(JSON.stringify(schemas), 'the tool schemas', alwaysSent);
  const opening = session.messages.findIndex(({ role }) => role !== 'system');
  const found = holders(texts, spellings);
  for (const index of found.filter((i) => i < opening)) {
    leak(texts[index] ?? '', `the system prompt, ${nameMessages(session, [index])}`, alwaysSent);
  }
  const spoken = found.filter((index) => index >= opening);
  const stated = origins.get(probe)?.evidenceFound
    ? spoken.filter((index) => index <= (spoken[0] ?? 0) + ECHO_REACH)
    : spoken.filter((index) => probe.evidence.includes(index));
  const repeats = spoken.filter((index) => !stated.includes(index));
  if (stated.length > 0 && repeats.length > 0) {
    leak(
      texts[repeats[0] ?? 0] ?? '',
      `${nameMessages(session, repeats)}, away from the fact in message ${stated[0]}`,
      'Remove the repeat, ask before it with `after`, or list every mention in `evidence` if it is meant.',
    );
  }
  return faults;
}

/** The first message of the evidence that holds the value. */
function statedAt({ probe, texts }: Case, spellings: readonly string[]): number | undefined {
  return probe.evidence.find((i) => spellings.some((value) => mentions(texts[i] ?? '', value)));
}

function staleFaults(subject: Case): Fault[] {
  const { session, probe, texts } = subject;
  const isUpdate = probe.type === 'fact_update';
  const stated = probe.expect.flatMap((spellings) => statedAt(subject, spellings) ?? []);
  const update = Math.max(...(stated.length > 0 ? stated : probe.evidence));
  const faults = probe.stale.flatMap((value) => {
    if (probe.expect.flat().some((spelling) => mentions(spelling, value))) {
      return [error(`"${value}" is both stale and expected.`, 'Remove it from one of them.')];
    }
    const found = holders(texts, [value]);
    if (found.length === 0) {
      return [
        warning(`the stale value "${value}" appears in no message.`, 'Correct or remove it.'),
      ];
    }
    // A stale value that is first heard after the update is a look-alike's, not the old one.
    if (!isUpdate || (found[0] ?? 0) > update) return [];
    const restated = found.filter((i) => i > update && assertsValue(texts[i] ?? '', value, probe));
    if (restated.length === 0) return [];
    const cause = `the stale value "${value}" is stated again in ${nameMessages(session, restated)}, which contradicts the update in message ${update}.`;
    return [error(cause, 'Remove it there, or ask before it with `after`.')];
  });
  const known = probe.evidence.length > 0;
  if (isUpdate && known && holders(texts.slice(0, update + 1), probe.stale).length === 0) {
    const remedy =
      'State the old value earlier and list it in `stale`, or use `type: fact_recall`.';
    faults.push(error('it is a fact_update, but no stale value comes before the update.', remedy));
  }
  return faults;
}

/** Whether the text gives the value as true, and not as in "no longer 8117" or "from 8117 to 9431". */
function assertsValue(text: string, value: string, { expect }: Probe): boolean {
  return findMentions(text, value).some((span) => {
    const { lead, tail } = clauseAround(text, span);
    const clause = `${lead} ${tail}`;
    return !NOT_CURRENT.test(clause) && !expect.flat().some((now) => mentions(clause, now));
  });
}

function contradicted(subject: Case): Fault[] {
  const { session, probe, texts } = subject;
  return probe.expect.flatMap((spellings) => {
    const at = statedAt(subject, spellings);
    if (at === undefined) return [];
    const text = texts[at] ?? '';
    const value = spellings.find((spelling) => mentions(text, spelling)) ?? '';
    const rivalsIn = rivalFinder({ text, value, question: probe.question });
    const rivals = texts.flatMap((other, index) => {
      const superseded = index <= at || probe.type === 'fact_update' ? probe.stale : [];
      const known = [...probe.expect.flat(), ...superseded];
      const spans = findMentions(other, value);
      const isPartOfValue = (rival: string): boolean =>
        findMentions(other, rival).some(({ start, end }) =>
          spans.some((span) => start < span.end && span.start < end),
        );
      return rivalsIn(other)
        .filter((rival) => !isPartOfValue(rival))
        .filter((rival) => !known.some((one) => mentions(one, rival) || mentions(rival, one)))
        .map((rival) => ({ rival, index }));
    });
    if (rivals.length === 0) return [];
    const indexes = [...new Set(rivals.map(({ index }) => index))];
    const cause = `"${value}" in message ${at} is contradicted by "${rivals[0]?.rival}" in ${nameMessages(session, indexes)}.`;
    const remedy =
      'Reword that text; or, if the value changes, expect the last and list the others in `stale`.';
    // Many values in one phrasing are more likely a log's recurring line than a contradiction.
    const recurring = new Set(rivals.map(({ rival }) => rival)).size > 3;
    // An inferred answer rests on its whole evidence, which can tell it from a look-alike.
    return [recurring || probe.inferred ? warning(cause, remedy) : error(cause, remedy)];
  });
}
