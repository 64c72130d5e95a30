import { transcriptOf } from '../../core/transcript.ts';
import type { Strategy } from '../strategy.ts';
import { evictInto } from './eviction.ts';
import { isSummary, type SummarySettings, summaryText, writeSummary } from './summary-call.ts';

/**
 * One running summary. The model reads only what is new, and its notes are appended, so the
 * earlier ones are not reworded until the whole passes `max_tokens` and is condensed.
 */
export function deltaSummary({
  trigger = 30_000,
  keep = 20,
  summary_tokens: tokens = 500,
  max_tokens: most = 3000,
  ...writer
}: SummarySettings<'trigger' | 'keep' | 'summary_tokens' | 'max_tokens'> = {}): Strategy {
  return evictInto({
    trigger,
    keep,
    model: writer.model,
    write: async ({ older }, context) => {
      const earlier = older.filter(isSummary).map(summaryText);
      const fresh = older.filter((message) => !isSummary(message));
      const running = [
        ...earlier,
        await writeSummary(transcriptOf(fresh), context, { ...writer, tokens }),
      ].join('\n\nLater:\n');
      if (context.countTokens(running) <= most) return running;
      return writeSummary(running, context, { ...writer, tokens: Math.ceil(most / 2) });
    },
  });
}
