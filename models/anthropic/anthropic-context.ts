import type Anthropic from '@anthropic-ai/sdk';
import { type Clearing, COMPACTION, isCompaction, type ModelRequest } from '../../core/model.ts';
import { assistantMessage, type Draft } from '../backend.ts';
import { wireName } from '../wire-tools.ts';

type BetaFields = Pick<
  Anthropic.Beta.MessageCreateParams,
  'betas' | 'compaction' | 'context_management'
>;

const EDITING_BETA = 'context-management-2025-06-27';
const COMPACTION_BETA = 'compact-2026-09-04';
const CLEAR_TOOL_USES = 'clear_tool_uses_20250919';

/** What a request adds to use context editing or compaction. Nothing, where it uses neither. */
export function betaFields(request: ModelRequest): BetaFields | undefined {
  const { messages, compact, compactionPrompt: instructions, clearing } = request;
  if (compact) return { betas: [COMPACTION_BETA], compaction: { type: 'summarize', instructions } };
  if (clearing) return { betas: [EDITING_BETA], context_management: { edits: [toEdit(clearing)] } };
  return messages.some(isCompaction) ? { betas: [COMPACTION_BETA] } : undefined;
}

function toEdit(clearing: Clearing): Anthropic.Beta.BetaClearToolUses20250919Edit {
  const { trigger, keep, atLeast, exempt } = clearing;
  return {
    type: CLEAR_TOOL_USES,
    trigger: { type: 'input_tokens', value: trigger },
    keep: { type: 'tool_uses', value: keep },
    ...(atLeast && { clear_at_least: { type: 'input_tokens', value: atLeast } }),
    ...(exempt.length > 0 && { exclude_tools: exempt.map(wireName) }),
  };
}

export function clearedResults({
  applied_edits,
}: Anthropic.Beta.BetaContextManagementResponse): number {
  return applied_edits.reduce(
    (sum, edit) => sum + (edit.type === CLEAR_TOOL_USES ? edit.cleared_tool_uses : 0),
    0,
  );
}

/** A failed compaction is billed too, so it comes back as an incomplete reply and is not thrown. */
export function toCompaction(
  blocks: readonly Anthropic.Beta.BetaContentBlock[],
  reason: string,
): Pick<Draft, 'message' | 'stop'> {
  const block = blocks.find((candidate) => candidate.type === 'compaction');
  if (reason !== 'compaction' || !block?.content?.trim()) {
    return { message: assistantMessage(''), stop: 'cut_off' };
  }
  const opaque = { vendor: 'anthropic', blocks: [block], binding: COMPACTION };
  return { message: { ...assistantMessage(block.content), opaque }, stop: 'done' };
}
