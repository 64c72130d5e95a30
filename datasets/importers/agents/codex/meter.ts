import { createHash } from 'node:crypto';
import type { Usage } from '../../../../core/message.ts';
import { callIds } from '../../../origins.ts';
import type { Fields } from '../../../values.ts';
import { fieldsOf, readCallUsage } from '../../call-facts.ts';
import type { ImportLog } from '../../importer.ts';
import { nameOf, tokensOf } from '../fields.ts';

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/**
 * Reads each call's usage once, and names the call. A fork copies its parent's lines under new
 * times, and two forks may count alike, so the name is the running total within a turn's id. Where
 * turns have no ids, it is the total within the first thread's id and all that was said so far.
 */
export class Meter {
  /** The id of the turn under way, in the versions that give each a unique one. */
  turn?: string;
  #thread?: string;
  readonly #said = createHash('sha256');
  #total?: string;
  readonly #responses = new Set<string>();
  /** Newer versions log a call twice, as a `token_usage_record` and as a `token_count`. */
  #unpaired?: { usage: Usage; isCount: boolean };
  readonly #log: ImportLog;

  constructor(log: ImportLog) {
    this.#log = log;
  }

  /** A fork's own header comes first, and those of its ancestors follow. */
  seeHeader({ id, forked_from_id }: Fields): void {
    this.#thread = nameOf(forked_from_id ?? id);
  }

  seeTurn({ turn_id }: Fields): void {
    if (UUID.test(nameOf(turn_id) ?? '')) this.turn = nameOf(turn_id);
  }

  seeItem({ role, content, call_id, encrypted_content }: Fields): void {
    if (!this.turn) this.#said.update(JSON.stringify([role, content, call_id, encrypted_content]));
  }

  readCount(event: Fields): Usage | undefined {
    const info = fieldsOf(event.info);
    const given = info.last_token_usage ?? ('input_tokens' in event ? event : undefined);
    const total = JSON.stringify(info.total_token_usage);
    // Each update of the rate limits repeats the last counts.
    if (!given || (total && total === this.#total)) return this.#repeated();
    this.#total = total;
    const scope =
      this.turn ?? (this.#thread && `${this.#thread} ${this.#said.copy().digest('hex')}`);
    const counts = [info.total_token_usage, given]
      .map(fieldsOf)
      .flatMap(({ input_tokens, output_tokens }) => [input_tokens, output_tokens].map(tokensOf));
    return this.#once(given, true, scope && `codex ${scope} ${counts}`);
  }

  readRecord({ response_id, usage, thread_token_usage }: Fields): Usage | undefined {
    // A gateway may give every response one id.
    const id = `codex ${JSON.stringify([this.turn, response_id, usage, thread_token_usage])}`;
    if (!usage || this.#responses.has(id)) return this.#repeated();
    if (response_id) this.#responses.add(id);
    return this.#once(usage, false, response_id ? id : undefined);
  }

  #once(given: unknown, isCount: boolean, id: string | undefined): Usage | undefined {
    const { cache_write_input_tokens: written, ...counts } = fieldsOf(given);
    const details = tokensOf(written) !== 0 && {
      input_tokens_details: { cache_write_tokens: written },
    };
    const usage = readCallUsage({ ...counts, ...details }, this.#log);
    if (!usage) return undefined;
    const other = this.#unpaired?.isCount === !isCount ? this.#unpaired.usage : undefined;
    const twin = other?.input === usage.input && other.output === usage.output ? other : undefined;
    // A fork may copy the counts without the records, so a count's name wins.
    if (id && (isCount || !twin)) callIds.set(twin ?? usage, id);
    this.#unpaired = twin ? undefined : { usage, isCount };
    return twin ? this.#repeated() : usage;
  }

  #repeated(): undefined {
    this.#log.count('Empty or repeated usage records skipped');
  }
}
