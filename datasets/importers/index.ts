import { parse } from 'node:path';
import { counted } from '../../core/counted.ts';
import type { Session } from '../../core/dataset.ts';
import { InputError } from '../../core/errors.ts';
import { unpackedName } from '../../core/io/read-bytes.ts';
import type { SourceFile } from '../files/document.ts';
import type { Contents } from '../notes.ts';
import { withUniqueIds } from '../unique-ids.ts';
import { atif } from './agents/atif/index.ts';
import { claudeCode } from './agents/claude-code/index.ts';
import { codex } from './agents/codex/index.ts';
import { geminiCli } from './agents/gemini-cli/index.ts';
import { miniSweAgent } from './agents/mini-swe-agent.ts';
import { openCode } from './agents/opencode/index.ts';
import { pi } from './agents/pi.ts';
import { sweAgent } from './agents/swe-agent.ts';
import { probesOf } from './benchmarks/benchmark.ts';
import { locomo } from './benchmarks/locomo.ts';
import { longMemEval } from './benchmarks/longmemeval.ts';
import { chatLogs } from './containers/chat-logs.ts';
import { langfuse } from './containers/langfuse.ts';
import { langsmith } from './containers/langsmith.ts';
import { requestLog } from './containers/request-log.ts';
import { rollouts } from './containers/rollouts.ts';
import { spans } from './containers/spans/index.ts';
import { tau2 } from './containers/tau2.ts';
import { createLog, type Importer } from './importer.ts';
import { recordedOf } from './recorded.ts';
import { repairHistory } from './repair.ts';

/** The first that detects a file reads it, so the more particular formats come first. */
const IMPORTERS: readonly Importer[] = [
  claudeCode,
  locomo,
  longMemEval,
  codex,
  pi,
  openCode,
  geminiCli,
  atif,
  miniSweAgent,
  sweAgent,
  tau2,
  rollouts,
  langfuse,
  langsmith,
  spans,
  requestLog,
  ...chatLogs,
];

const NEEDS_JUDGE =
  'These answers are free text, which code matches literally, so recall needs --judge. Kept does not.';

/** The file is sound, but holds no conversation. A folder's import passes over it. */
export class NoTranscript extends InputError {}

/** What any format needs of a line of a log. */
export function slimRecord(record: unknown): unknown {
  return IMPORTERS.reduce((kept, importer) => importer.slim?.(kept) ?? kept, record);
}

/** Reads a raw transcript as sessions that have valid histories, and no probes but a benchmark's own. */
export function importTranscript(file: SourceFile): Contents {
  const importer = IMPORTERS.find(({ detect }) => detect(file.value));
  if (!importer) {
    const formats = IMPORTERS.map(({ name }) => name).join(' or ');
    throw new NoTranscript({
      place: file.path,
      cause: 'this holds neither `sessions` nor a list of messages with a `role`.',
      remedy: `Give a dataset file, or a transcript in the ${formats} format.`,
    });
  }
  const log = createLog(file.placeOf);
  const conversations = importer.read(file.value, log);
  const stem = parse(unpackedName(file.path)).name;
  const sessions = conversations.flatMap((conversation, index): Session[] => {
    const { id: given, tools, entries, questions = [] } = conversation;
    const repaired = repairHistory(entries, log);
    const messages = repaired.map(({ message }) => message);
    if (messages.every(({ role }) => role === 'system')) {
      log.count('Conversations with no user or assistant message skipped');
      return [];
    }
    const fallback = conversations.length > 1 ? `${stem}-${index + 1}` : stem;
    const id = given?.trim() ? given : fallback;
    const probes = probesOf(questions, { session: id, entries: repaired, log });
    const recorded = recordedOf(conversation, repaired);
    return [{ id, tools, messages, probes, ...(recorded && { recorded }) }];
  });
  if (sessions.length === 0) {
    throw new NoTranscript({
      place: file.path,
      cause: 'no conversation has a user or assistant message with any content.',
      remedy: 'Export the transcript again, with the text of its messages.',
    });
  }
  const unique = withUniqueIds(sessions);
  const sentence = `Read ${counted(sessions.length, 'conversation')} as ${importer.name}.`;
  const notes = [
    { what: `Conversations read as ${importer.name}`, count: sessions.length, sentence },
    ...log.notes(),
    ...(file.damage?.notes ?? []),
    ...unique.notes,
    ...(conversations.some(({ questions }) => questions?.length) ? [NEEDS_JUDGE] : []),
  ];
  return { sessions: unique.sessions, notes };
}
