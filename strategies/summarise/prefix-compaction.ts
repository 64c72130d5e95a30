import type { Strategy } from '../strategy.ts';
import { evictInto } from './eviction.ts';
import { SUMMARY_HEADINGS, type SummarySettings, writeFromCache } from './summary-call.ts';

const task = {
  ask: 'Pause the task, and call no tool. The earlier part of this conversation is about to be deleted, so write the notes that you will carry on from.',
  headings: SUMMARY_HEADINGS,
};

/** `summarization`, but its request is the unchanged conversation and one instruction, so it reads the cache. */
export function prefixCompaction({
  trigger = 30_000,
  keep = 20,
  summary_tokens: tokens = 1000,
  ...writer
}: SummarySettings<'trigger' | 'keep' | 'summary_tokens'> = {}): Strategy {
  return evictInto({
    trigger,
    keep,
    model: writer.model,
    write: ({ system, older, recent }, context) => {
      const conversation = [...system, ...older, ...recent];
      return writeFromCache({ conversation, older }, context, { ...writer, task, tokens });
    },
  });
}
