import type { Corpus } from '../../core/corpus.ts';
import { counted } from '../../core/counted.ts';
import type { Probe, Session } from '../../core/dataset.ts';
import type { Message } from '../../core/message.ts';
import { origins } from '../origins.ts';
import { someOf } from '../values.ts';

// Everything is searched and replaced as JSON text, which reaches every field. So a pattern allows
// for escapes, and what it captures holds no quote and splits no escape.
const START = String.raw`(?:(?<![\w-])|(?<=\\[nrt]))`;
const QUOTE = String.raw`(?:\\{0,7}["'\x60])`;
const VALUE = String.raw`((?:[\w+/=.~!@#%^*-]|\\{1,3}/){8,500})`;
const NAME =
  '(?:password|passwd|secret|(?:api|access|secret|private|account)[ _-]?key|(?:api|auth|access|refresh|session|bot|_)[_-]?token)';
const PEM = 'PRIVATE KEY(?: BLOCK)?-----';

const token = (body: string): RegExp => new RegExp(`${START}(${body})`, 'g');

/** Known by their own shape. */
const SHAPED: Record<string, RegExp> = {
  'private key': new RegExp(
    String.raw`(-----BEGIN [A-Z ]{0,20}${PEM}(?:[^"]{40,12000}?-----END [A-Z ]{0,20}${PEM}|(?:(?:\\{1,4}[nrt]|[ \d→]){1,16}[A-Za-z\d+/=]{16,4000}){1,200}))`,
    'g',
  ),
  'Anthropic key': token(String.raw`sk-ant-[\w-]{20,500}`),
  'API key': token(String.raw`sk-(?=[\w-]{0,200}[A-Za-z\d]{16})[\w-]{20,500}`),
  'AWS key': token(String.raw`A[KS]IA[A-Z\d]{16}\b`),
  'GitHub token': token(String.raw`gh[pousr]_[A-Za-z\d]{30,255}|github_pat_\w{30,255}`),
  'GitLab token': token(String.raw`glpat-[\w-]{20,255}`),
  'Google key': token(String.raw`AIza[\w-]{35}`),
  'Slack token': token(String.raw`xox[abeprs]-[\w-]{15,255}`),
  'Stripe key': token(String.raw`[sr]k_(?:live|test)_[A-Za-z\d]{16,255}`),
  'registry token': token(String.raw`(?:npm|hf)_[A-Za-z\d]{30,255}|pypi-AgE[\w-]{40,500}`),
  JWT: token(String.raw`eyJ[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{8,2000}`),
};

/** Known by what stands before them, so the value must also look like a secret. */
const LABELLED: Record<string, RegExp> = {
  'password in a URL': /:\/\/[\w.%+-]{0,100}:([\w%+=.~!#^*$&-]{6,200})@/g,
  'authorization header': new RegExp(`(?:Bearer|Authorization: Basic) ${VALUE}`, 'g'),
  'password or secret': new RegExp(
    String.raw`${NAME}(?:${QUOTE}? ?[:=] ?| is )${QUOTE}?${VALUE}(?![\w(\[])`,
    'gi',
  ),
};

/** Code such as `config.key2`, or a stand-in, is no secret. */
function looksSecret(value: string): boolean {
  const isCode = /^[a-z_]+(\.[a-z_]\w*)+$|example|placeholder|redacted|your[_-]|xxxx|\*\*\*/i;
  return value.length >= 6 && /\d/.test(value) && /[a-z]/i.test(value) && !isCode.test(value);
}

/** By secret, its kind. */
function secretsIn(value: unknown): Map<string, string> {
  const json = JSON.stringify(value);
  const found = new Map<string, string>();
  for (const [kind, pattern] of Object.entries(SHAPED)) {
    for (const [, secret = ''] of json.matchAll(pattern)) {
      if (!found.has(secret)) found.set(secret, kind);
    }
  }
  for (const [kind, pattern] of Object.entries(LABELLED)) {
    for (const [, match = ''] of json.matchAll(pattern)) {
      const secret = match.replace(/\.+$/, '');
      if (looksSecret(secret) && !found.has(secret)) found.set(secret, kind);
    }
  }
  return found;
}

export interface Credential {
  secret: string;
  kind: string;
  /** Where it is first seen. */
  place: string;
}

export function findCredentials(sessions: readonly Session[]): Credential[] {
  const found = new Map<string, Credential>();
  const search = (value: unknown, place: string): void => {
    for (const [secret, kind] of secretsIn(value)) {
      if (!found.has(secret)) found.set(secret, { secret, kind, place });
    }
  };
  for (const { id, tools, messages, probes, recorded } of sessions) {
    search(id, 'a session id');
    search(tools, `session "${id}", tool schemas`);
    for (const [index, message] of messages.entries())
      search(message, `session "${id}", message ${index}`);
    search(recorded ?? null, `session "${id}", the client's summaries`);
    for (const probe of probes) search(probe, `session "${id}", probe "${probe.id}"`);
  }
  for (const { documents } of new Set(sessions.flatMap(({ corpus }) => corpus ?? []))) {
    for (const { path, text } of documents) search(text, `document "${path}"`);
  }
  return [...found.values()];
}

/** Kinds and places, and never a secret, even where an id holds one. */
export function describeCredentials(found: readonly Credential[], most: number): string {
  const redact = redactor(found);
  const places = new Map<string, string>();
  for (const { secret, kind, place } of found) {
    if (!places.has(identityOf(secret))) places.set(identityOf(secret), `${kind} in ${place}`);
  }
  const list = someOf([...places.values()], most, '; ');
  return `${counted(places.size, 'possible credential')}: ${redact(list)}`;
}

/** One secret, however deeply its text is escaped. */
const identityOf = (secret: string): string => secret.replace(/\\+[nrt]?|\s/g, '');

/** Returns a function that copies JSON data with a numbered stand-in for each secret. */
export function redactor(found: readonly Credential[]): <T>(value: T) => T {
  const numbers = new Map<string, number>();
  const swaps = found
    .map(({ secret }) => {
      const identity = identityOf(secret);
      if (!numbers.has(identity)) numbers.set(identity, numbers.size + 1);
      return { secret, standIn: `[REDACTED-${numbers.get(identity)}]` };
    })
    .sort((a, b) => b.secret.length - a.secret.length);
  return (value) => {
    const json = JSON.stringify(value);
    const clean = swaps.reduce(
      (text, { secret, standIn }) =>
        text.replaceAll(secret, (_match, at: number) => {
          const finishesEscape = text[at - 1] === '\\' && /^[bfnrtu]/.test(secret);
          return finishesEscape ? `${secret[0] === 'u' ? '\\' : secret[0]}${standIn}` : standIn;
        }),
      json,
    );
    return clean === json ? value : JSON.parse(clean);
  };
}

export function redactSessions(
  sessions: readonly Session[],
  found: readonly Credential[],
): Session[] {
  const redact = redactor(found);
  const withOrigin = <T extends Message | Probe>(item: T): T => {
    const [copy, origin] = [redact(item), origins.get(item)];
    if (origin) origins.set(copy, origin);
    return copy;
  };
  const corpora = new Map<Corpus, Corpus>();
  for (const corpus of new Set(sessions.flatMap((session) => session.corpus ?? []))) {
    corpora.set(corpus, { ...corpus, documents: corpus.documents.map(redact) });
  }
  return sessions.map((session) => ({
    ...session,
    id: redact(session.id),
    tools: redact(session.tools),
    messages: session.messages.map(withOrigin),
    probes: session.probes.map(withOrigin),
    ...(session.recorded && { recorded: redact(session.recorded) }),
    ...(session.corpus && { corpus: corpora.get(session.corpus) }),
  }));
}
