import { takeTokens } from '../../core/tokens.ts';
import { transcriptOf } from '../../core/transcript.ts';
import type { Strategy } from '../strategy.ts';
import { evictInto } from './eviction.ts';
import { type SummarySettings, writeSummary } from './summary-call.ts';

/**
 * From `trigger` tokens, replaces all but the last `keep` messages with a summary.
 * With `shown_tokens`, the summariser sees only that much of the end of what is evicted.
 */
export function summarization({
  trigger = 30_000,
  keep = 20,
  summary_tokens: tokens = 1000,
  shown_tokens: shown,
  ...writer
}: SummarySettings<'trigger' | 'keep' | 'summary_tokens' | 'shown_tokens'> = {}): Strategy {
  return evictInto({
    trigger,
    keep,
    model: writer.model,
    write: ({ older }, context) => {
      const text = transcriptOf(older);
      return writeSummary(shown ? takeTokens(text, shown, 'end') : text, context, {
        ...writer,
        tokens,
      });
    },
  });
}
