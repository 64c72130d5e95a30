import type { Usage } from '../../core/message.ts';
import { type Fields, isFields, isIsoTime, scalarText } from '../values.ts';
import type { ImportLog } from './importer.ts';

export const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});

/** A role or record type, whatever its letter case. */
export const kindOf = (value: unknown): string => scalarText(value)?.trim().toLowerCase() ?? '';

/** The vendor's response, which some agents store inside the message that it produced. */
export function responseOf(message: Fields): Fields {
  return fieldsOf(fieldsOf(message.extra).response);
}

/** Reads the counts of OpenAI (Chat or Responses), Anthropic, Codex or pi. */
export function readCallUsage(raw: unknown, log: ImportLog): Usage | undefined {
  if (raw == null) return undefined;
  const given = fieldsOf(raw);
  const details = fieldsOf(given.prompt_tokens_details ?? given.input_tokens_details);
  const readApart = countOf(given.cache_read_input_tokens ?? given.cacheRead);
  const writeApart = countOf(given.cache_creation_input_tokens ?? given.cacheWrite);
  const cacheRead = readApart ?? countOf(details.cached_tokens ?? given.cached_input_tokens);
  const cacheWrite = writeApart ?? countOf(details.cache_write_tokens);
  const cacheWriteLong = countOf(
    fieldsOf(given.cache_creation).ephemeral_1h_input_tokens ?? given.cacheWrite1h,
  );
  // `prompt_tokens` is always the whole prompt, even where a proxy adds Anthropic's fields to it.
  const input =
    countOf(given.prompt_tokens) ??
    (countOf(given.input_tokens ?? given.input) ?? Number.NaN) +
      (readApart ?? 0) +
      (writeApart ?? 0);
  const output = countOf(given.completion_tokens ?? given.output_tokens ?? given.output);
  const usage: Usage = {
    input,
    output: output ?? Number.NaN,
    ...(cacheRead !== undefined && { cacheRead }),
    ...(cacheWrite !== undefined && { cacheWrite }),
    ...(cacheWriteLong && { cacheWriteLong }),
  };
  const sound = Object.values(usage).every((count) => Number.isSafeInteger(count) && count >= 0);
  if (!sound || (cacheRead ?? 0) + (cacheWrite ?? 0) > input) {
    log.count('Usage records with missing or impossible counts left out');
  } else if (input === 0) log.count('Usage records of zero tokens left out');
  else return usage;
  return undefined;
}

/** Undefined where absent, and NaN where it is no number, so that its usage is refused. */
export function countOf(value: unknown): number | undefined {
  if (value == null) return undefined;
  return Number(scalarText(value)?.trim() || Number.NaN);
}

/** Reads ISO 8601, or a Unix time in seconds or milliseconds, as fields to spread in a message. */
export function readTime(raw: unknown, log: ImportLog): { at?: string } {
  if (raw == null || raw === '') return {};
  const text = scalarText(raw)?.trim() ?? '';
  if (isIsoTime(text)) return { at: text };
  // Ten digits of seconds and thirteen of milliseconds both start in 2001, so neither is a guess.
  const scale = /^\d{10}(\.\d+)?$/.test(text) ? 1000 : /^\d{13}(\.\d+)?$/.test(text) ? 1 : 0;
  if (scale) return { at: new Date(Math.round(Number(text) * scale)).toISOString() };
  log.count('Times that are not ISO 8601 left out');
  return {};
}
