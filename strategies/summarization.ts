import { transcriptOf } from '../core/transcript.ts';
import { type Eviction, evictInto } from './eviction.ts';
import type { Strategy } from './strategy.ts';
import { writeSummary } from './summary-call.ts';

/** From `trigger` tokens, replaces all but the last `keep` messages with a summary. */
export function summarization({
  trigger = 30_000,
  keep = 20,
  summary_tokens: tokens = 1000,
} = {}): Strategy {
  const write: Eviction['write'] = (older, context) =>
    writeSummary(transcriptOf(older), context, { tokens });
  return evictInto({ trigger, keep, write });
}
