import type { Message } from '../../core/message.ts';
import { transcriptOf } from '../../core/transcript.ts';
import { exchangesOf } from '../cuts.ts';
import type { Strategy } from '../strategy.ts';
import { evictInto } from './eviction.ts';
import { isSummary, type SummarySettings, summaryText, writeSummary } from './summary-call.ts';

/** Runs of `size` messages, each widened to keep a call with its results. */
function groupsOf(messages: readonly Message[], size: number): Message[][] {
  const groups: Message[][] = [];
  for (const exchange of exchangesOf(messages)) {
    const last = groups.at(-1);
    if (last && last.length < size) last.push(...exchange);
    else groups.push(exchange);
  }
  return groups;
}

/** From `trigger` tokens, summarises each group of messages, and then those summaries. */
export function hierarchicalSummary({
  trigger = 30_000,
  keep = 20,
  group = 5,
  summary_tokens: tokens = 1000,
  ...writer
}: SummarySettings<'trigger' | 'keep' | 'summary_tokens' | 'group'> = {}): Strategy {
  return evictInto({
    trigger,
    keep,
    model: writer.model,
    write: async ({ older }, context) => {
      const summaries = older.filter(isSummary).map(summaryText);
      for (const messages of groupsOf(
        older.filter((message) => !isSummary(message)),
        group,
      )) {
        summaries.push(
          await writeSummary(transcriptOf(messages), context, {
            ...writer,
            tokens: Math.ceil(tokens / 2),
          }),
        );
      }
      return writeSummary(summaries.join('\n\n'), context, { ...writer, tokens });
    },
  });
}
