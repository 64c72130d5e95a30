import { transcriptOf } from '../../core/transcript.ts';
import type { Strategy } from '../strategy.ts';
import { evictInto } from './eviction.ts';
import { type SummarySettings, writeSummary } from './summary-call.ts';

const task = {
  ask: 'The assistant is about to start afresh. Write a snapshot of where things stand now, without the story of how they got there.',
  headings: 'Use these headings:\n## Goal\n## Rules and values in force\n## Done\n## Next',
};

/** From `trigger` tokens, all but the last few messages become a short snapshot of the present state. */
export function contextReset({
  trigger = 15_000,
  keep = 4,
  summary_tokens: tokens = 400,
  ...writer
}: SummarySettings<'trigger' | 'keep' | 'summary_tokens'> = {}): Strategy {
  return evictInto({
    trigger,
    keep,
    model: writer.model,
    write: ({ older }, context) =>
      writeSummary(transcriptOf(older), context, { ...writer, task, tokens }),
  });
}
