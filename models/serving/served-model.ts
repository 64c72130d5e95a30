import { setTimeout as sleep } from 'node:timers/promises';
import { isEmpty, type Usage } from '../../core/message.ts';
import {
  isCompaction,
  type Model,
  ModelError,
  type ModelReply,
  type ModelRequest,
} from '../../core/model.ts';
import { findSheet, type PriceSheet, priceUsage, scaleFor } from '../../core/pricing/prices.ts';
import { countMessages, countTools, scaleTokens } from '../../core/tokens.ts';
import type { Backend, Draft } from '../backend.ts';
import { attempt, stallTimeoutMs } from './attempt.ts';
import { type Budget, worstCase } from './budget.ts';
import { type Fault, faultOf } from './faults.ts';
import { withoutEchoedKeys } from './secrets.ts';

const ATTEMPTS = 4;
/** Differences in chat templates and tokenizers explain a shortfall of this many tokens. */
const COUNT_SLACK = 200;

/** Makes a model of a back end: retries, usage that can be trusted, and the price. */
export function servedModel(
  id: string,
  backend: Backend,
  budget?: Budget,
  baseUrl?: string,
): Model {
  const sheet = findSheet(id, baseUrl);
  const timeoutMs = stallTimeoutMs();
  let denial: ModelError | undefined;

  async function complete(request: ModelRequest): Promise<ModelReply> {
    // An empty reply is billed too, so every attempt adds to this.
    let spentUsd: number | null = 0;
    for (let number = 1; ; number++) {
      if (denial) throw denial;
      if (request.signal?.aborted) throw new ModelError('failed', `${id}: the call was cancelled`);
      const most = sheet ? worstCase(sheet, request) : 0;
      const settle = await budget?.reserve(most);
      let fault: Fault;
      try {
        const draft = await attempt(backend, request, timeoutMs);
        if (draft.usage) refuseTruncation(id, request, draft.usage);
        const usage = draft.usage ?? countedUsage(id, request, draft);
        const price = draft.chargedUsd ?? priceOf(id, usage, sheet);
        settle?.(price ?? 0);
        spentUsd = spentUsd === null || price === null ? null : spentUsd + price;
        const { stop, latencyMs, ttftMs, cleared } = draft;
        const message = withoutEchoedKeys(draft.message, request.messages);
        if (stop !== 'done' || !isEmpty(message)) {
          return { message, stop, usage, latencyMs, ttftMs, spentUsd, cleared };
        }
        fault = { kind: 'failed', cause: 'the reply was empty', passing: true };
      } catch (error) {
        // A call that broke off with no HTTP status may have been billed in full.
        settle?.(Object(error).status === undefined ? most : 0);
        if (request.signal?.aborted) continue;
        fault = faultOf(error);
      }
      if (!fault.passing || number >= ATTEMPTS) {
        const tries = fault.passing ? `, after ${number} attempts` : '';
        const remedy =
          fault.kind === 'denied' ? '. Check the API key, and the account’s credit' : '';
        const error = new ModelError(fault.kind, `${id}: ${fault.cause}${tries}${remedy}`);
        if (fault.kind === 'denied') denial = error;
        throw error;
      }
      // A cancelled wait ends early, and the top of the loop reports it.
      const delay = backOffMs(number, fault, timeoutMs);
      await sleep(delay, undefined, { signal: request.signal }).catch(() => {});
    }
  }
  return { id, complete };
}

/** 2, 4 and 8 s, or what the server asks up to a minute. A short timeout shortens them all. */
function backOffMs(attemptNumber: number, { retryAfterMs }: Fault, timeoutMs: number): number {
  const scale = Math.min(1, timeoutMs / 600_000);
  return Math.min(60_000 * scale, retryAfterMs ?? 1000 * scale * 2 ** attemptNumber);
}

function refuseTruncation(id: string, request: ModelRequest, usage: Usage): void {
  // Under a vendor's own context management, its count is rightly lower than ours.
  if (request.compact || request.clearing || request.messages.some(isCompaction)) return;
  // Ollama drops old messages whenever its window is full, so less of a shortfall convicts it.
  const ollama = isOllama(id);
  // Thinking from a log or another vendor is counted elsewhere, but is not sent.
  const sent = countMessages(
    request.messages.map((message) =>
      message.opaque ? { ...message, opaque: undefined } : message,
    ),
  );
  if (usage.input >= sent * (ollama ? 0.75 : 0.5) || sent - usage.input <= COUNT_SLACK) return;
  throw new ModelError(
    'overflow',
    `the server silently truncated the prompt: it read ${usage.input} tokens of about ${sent}. ` +
      `Raise its context window${ollama ? ' with OLLAMA_CONTEXT_LENGTH' : ''}, and check that its chat template passes tool calls on.`,
  );
}

function countedUsage(id: string, request: ModelRequest, { message }: Draft): Usage {
  const scale = scaleFor(id);
  return {
    input:
      countMessages(request.messages, scale) +
      scaleTokens(countTools(request.tools ?? []), 'tools', scale),
    output: countMessages([message], scale),
  };
}

function priceOf(id: string, usage: Usage, sheet?: PriceSheet): number | null {
  if (isOllama(id)) return 0;
  return sheet ? priceUsage(usage, sheet) : null;
}

function isOllama(id: string): boolean {
  return /^(promptfoo:)?ollama:/.test(id);
}
