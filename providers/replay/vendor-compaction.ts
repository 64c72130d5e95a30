import type { Message } from '../../core/message.ts';
import { isCompaction, isEncrypted } from '../../core/model.ts';
import { countText } from '../../core/tokens.ts';
import { standIn } from '../../models/stand-in.ts';
import { toolsOf } from '../live/toolbox.ts';
import { scopeOf, type Trial } from '../trial.ts';
import type { MeteredCall } from './meter.ts';

/** The vendor's own prompt decides the length, so the limit is generous. */
const COMPACTION_TOKENS = 8192;

/** Has the vendor compact the messages, and gives the result with the call as it is to be billed. */
export async function compact(
  messages: readonly Message[],
  { trial, spend }: { trial: Trial; spend: (usd: number | null) => void },
): Promise<{ message: Message; call: MeteredCall }> {
  const tools = toolsOf(trial);
  const { message, usage, spentUsd } = await trial.run.model.complete({
    messages,
    tools,
    purpose: 'summary',
    compact: true,
    maxTokens: COMPACTION_TOKENS,
    scope: scopeOf(trial),
  });
  spend(spentUsd);
  if (!isCompaction(message))
    throw new Error(
      "the vendor's compaction failed: it returned no summary, or none of known size",
    );
  // The pass is billed for all its output, thinking included, and not for text that it hands back.
  const text = isEncrypted(message) ? '' : (message.content ?? '');
  const unread = standIn(message.opaque, usage.output / trial.run.scale.factor - countText(text));
  const summary = text || `(Encrypted by the vendor: ${usage.output} tokens.)`;
  const reply: Message = { role: 'assistant', content: text + unread };
  return { message, call: { messages, tools, reply, summary } };
}
