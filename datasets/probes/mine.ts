import type { Probe, Session } from '../../core/dataset.ts';
import { mentions } from '../../core/matching/mentions.ts';
import { textOf } from '../../core/message.ts';
import type { Random } from '../../core/random.ts';
import { checkDataset } from '../check/check.ts';
import { findCredentials } from '../check/credentials.ts';
import type { Candidate } from './mining-rules.ts';

/** A value that is all over a session survives any preset, so it tells none apart. */
const MOST_MENTIONS = 10;
/** Each try reads the whole session. */
const TRIES_A_PROBE = 10;
const ASKS_FOR_SECRET =
  /pass(?:word|wd|phrase|code)|secret|credential|(?:api|access|private|ssh)[ _-]?key|(?<![a-z])token(?![a-z])|\bPIN\b|REDACTED-/i;

/** The kinds take turns, so that paths, which are many, do not crowd out the rest. */
function inTurns(candidates: readonly Candidate[], random: Random): Candidate[] {
  const seen = new Map<string, number>();
  return random
    .shuffle(candidates)
    .map((candidate) => {
      const turn = seen.get(candidate.kind) ?? 0;
      seen.set(candidate.kind, turn + 1);
      return { candidate, turn };
    })
    .sort((a, b) => a.turn - b.turn)
    .map(({ candidate }) => candidate);
}

/** Makes probes of up to `count` candidates: those that the session bears out and `check` passes. */
export function mineProbes(
  session: Session,
  candidates: readonly Candidate[],
  { count, random }: { count: number; random: Random },
): Probe[] {
  if (candidates.length === 0) return [];
  const texts = session.messages.map(textOf);
  const secrets = findCredentials([{ ...session, corpus: undefined }]).map(({ secret }) => secret);
  const after = texts.length - 1;
  const probes: Probe[] = [];
  const tried = inTurns(candidates, random).slice(0, count * TRIES_A_PROBE);
  for (const { kind, type, question, answer, index } of tried) {
    if (probes.length === count) break;
    const both = `${question} ${answer}`;
    const isSecret = secrets.some((secret) => secret.includes(answer) || both.includes(secret));
    if (isSecret || ASKS_FOR_SECRET.test(both)) continue;
    if (question.toLowerCase().includes(answer.toLowerCase())) continue;
    if (probes.some((one) => one.question === question || one.expect[0]?.[0] === answer)) continue;
    const evidence = texts.flatMap((text, at) => (mentions(text, answer) ? [at] : []));
    if (!evidence.includes(index) || evidence.length > MOST_MENTIONS) continue;
    // A file in a folder that is named all the time could be placed without remembering it.
    const folder = answer.slice(0, answer.lastIndexOf('/') + 1);
    if (folder && texts.filter((text) => text.includes(folder)).length > MOST_MENTIONS) continue;
    const id = `mined-${kind}-${probes.length + 1}`;
    const expect = [[answer]];
    const probe = { id, type, question, expect, stale: [], evidence, after, inferred: false };
    const sessions = [{ ...session, probes: [probe] }];
    if (checkDataset({ source: session.id, sessions, notes: [] }).length === 0) probes.push(probe);
  }
  return probes;
}
