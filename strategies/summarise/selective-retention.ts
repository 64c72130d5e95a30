import { takeTokens } from '../../core/tokens.ts';
import { transcriptOf } from '../../core/transcript.ts';
import type { Strategy } from '../strategy.ts';
import { evictInto } from './eviction.ts';
import { type SummarySettings, writeSummary } from './summary-call.ts';

const DIRECTION_TOKENS = 600;
const ASK =
  'The transcript is about to be deleted. Choose the passages of it that the assistant will need for where the conversation is going, and any standing rule from the user. Quote each on a line of its own.';

/** From `trigger` tokens, a model chooses the passages to keep, given where the conversation is going. */
export function selectiveRetention({
  trigger = 30_000,
  keep = 20,
  summary_tokens: tokens = 2000,
  ...writer
}: SummarySettings<'trigger' | 'keep' | 'summary_tokens'> = {}): Strategy {
  return evictInto({
    trigger,
    keep,
    model: writer.model,
    write: ({ older, recent }, context) => {
      const talk = recent
        .filter(({ role, content }) => role !== 'tool' && content)
        .map(({ role, content }) => ({ role, content }));
      const direction = takeTokens(
        transcriptOf(talk),
        Math.min(DIRECTION_TOKENS, context.window / 10),
        'end',
      );
      const background = `The conversation has since gone on like this:\n<latest>\n${direction}\n</latest>\n\n`;
      return writeSummary(transcriptOf(older), context, {
        ...writer,
        task: { ask: ASK, background },
        tokens,
      });
    },
  });
}
