import type { Session } from '../../core/dataset.ts';
import type { Usage } from '../../core/message.ts';
import { findSheet, type PriceSheet, priceUsage } from '../../core/pricing/prices.ts';
import type { Call, Parts } from '../audit.ts';
import { causeOf, type RewritePart } from './causes.ts';

/** Caches read in blocks and leave a request's last tokens out, so a smaller miss is no rewrite. */
const LEAST_REWRITE = 256;

/** Every call that the session was billed for, in order. */
export function billedCalls(session: Session): Call[] {
  const calls = recordedCalls(session);
  let [first, previous]: [Call?, Call?] = [];
  let isLongLived = false;
  for (const call of calls) {
    const { usage, sheet } = call;
    let part: RewritePart = 'other_rewrite';
    if (first && previous && sharesContext(call, previous)) {
      const idle = (Date.parse(call.at ?? '') - Date.parse(previous.at ?? '')) / 1000;
      if (!Number.isNaN(idle)) call.idleSeconds = Math.max(0, idle);
      call.rewritten = rewrittenTokens(call, previous);
      if (call.rewritten > 0)
        ({ part, cause: call.cause } = causeOf(call, { session, first, previous, isLongLived }));
    }
    if (sheet) call.parts = partsOf(usage, sheet, { part, tokens: call.rewritten });
    if (!extendsContext(call)) continue;
    first ??= call;
    previous = call;
    if (usage.cacheWrite) isLongLived = 2 * (usage.cacheWriteLong ?? 0) > usage.cacheWrite;
  }
  return calls;
}

/** Whether the call sent the conversation itself, as opposed to a summary's, an advisor's or a title's. */
export const extendsContext = ({ kind }: Call): boolean =>
  kind === 'reply' || kind === 'abandoned' || kind === 'empty';

const sharesContext = (call: Call, previous: Call): boolean =>
  extendsContext(call) || (call.kind === 'compaction' && call.model === previous.model);

function recordedCalls({ messages, recorded }: Session): Call[] {
  const others = Map.groupBy(recorded?.otherCalls ?? [], ({ before }) =>
    Math.min(before, messages.length),
  );
  const sheets = new Map<string, PriceSheet | undefined>();
  const calls: Call[] = [];
  let [number, latestModel] = [0, recorded?.model];
  const add = (
    kind: Call['kind'],
    message: number,
    { usage, at, model = latestModel }: { usage: Usage; at?: string; model?: string },
  ): void => {
    if (model && !sheets.has(model)) sheets.set(model, findSheet(model));
    const sheet = model ? sheets.get(model) : undefined;
    calls.push({ kind, message, number, model, sheet, at, usage, rewritten: 0 });
  };
  for (let index = 0; index <= messages.length; index++) {
    for (const other of others.get(index) ?? []) add(other.kind, index, other);
    const { role, usage, at, model } = messages[index] ?? {};
    if (role !== 'assistant') continue;
    number++;
    latestModel = model ?? latestModel;
    if (usage) add('reply', index, { usage, at, model });
  }
  return calls;
}

function rewrittenTokens({ usage, sheet }: Call, previous: Call): number {
  const resent = Math.min(previous.usage.input, usage.input);
  if (previous.usage.input < (sheet?.cache.minTokens ?? 0)) return 0;
  const missed = resent - (usage.cacheRead ?? 0);
  return missed < LEAST_REWRITE ? 0 : missed;
}

function partsOf(
  usage: Usage,
  sheet: PriceSheet,
  rewrite: { part: RewritePart; tokens: number },
): Parts {
  const { input, cacheRead = 0 } = usage;
  const prompt = priceUsage({ ...usage, output: 0 }, sheet);
  // The whole prompt is priced, since its size decides the rate.
  const allRead = priceUsage({ input, output: 0, cacheRead: input }, sheet);
  const read = cacheRead < input ? (allRead * cacheRead) / input : prompt;
  const rewritten = rewrite.tokens && ((prompt - read) * rewrite.tokens) / (input - cacheRead);
  return {
    cache_read: read,
    new_input: Math.max(0, prompt - read - rewritten),
    rewrite_after_pause: 0,
    rewrite_after_compaction: 0,
    other_rewrite: 0,
    output: priceUsage(usage, sheet) - prompt,
    [rewrite.part]: rewritten,
  };
}
