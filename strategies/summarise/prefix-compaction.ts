import type { Message } from '../../core/message.ts';
import { transcriptOf } from '../../core/transcript.ts';
import type { Strategy } from '../strategy.ts';
import { evictInto } from './eviction.ts';
import { promptOf, SUMMARY_HEADINGS, writeSummary } from './summary-call.ts';

/** `summarization`, but its request is the unchanged conversation and one instruction, so it reads the cache. */
export function prefixCompaction({
  trigger = 30_000,
  keep = 20,
  summary_tokens: tokens = 1000,
} = {}): Strategy {
  const instruction: Message = {
    role: 'user',
    content: promptOf(
      {
        ask: 'Pause the task, and call no tool. The earlier part of this conversation is about to be deleted, so write the notes that you will carry on from.',
        headings: SUMMARY_HEADINGS,
      },
      tokens,
    ),
  };
  return evictInto({
    trigger,
    keep,
    write: ({ system, older, recent }, context) => {
      const request = [...system, ...older, ...recent, instruction];
      const maxTokens = 2 * tokens;
      if (context.countTokens(request) + maxTokens > context.window)
        return writeSummary(transcriptOf(older), context, { tokens });
      return context.model.complete(request, { maxTokens, withTools: true });
    },
  });
}
