import { z } from 'zod';
import { type CatalogueEntry, count, entry, writerSettings } from '../entry.ts';
import { aiSdkPrepareStep, aiSdkPrune } from './ai-sdk.ts';
import { loadLibrary } from './library.ts';

const oneOrMany = <Schema extends z.ZodType>(schema: Schema) =>
  z.union([schema, z.array(schema).min(1)]);

const messageTypes = oneOrMany(z.enum(['system', 'human', 'ai', 'tool']));
const trigger = oneOrMany(
  z
    .strictObject({ tokens: count, messages: count, fraction: z.number().gt(0).max(1) })
    .partial()
    .refine((size) => Object.keys(size).length > 0, 'Give tokens, messages or fraction'),
);
const keep = z
  .strictObject({
    tokens: z.int().min(0),
    messages: z.int().min(0),
    fraction: z.number().min(0).max(1),
  })
  .partial()
  .refine((size) => Object.keys(size).length === 1, 'Give one of tokens, messages and fraction');
const tokenCountMethod = z.enum(['approx', 'model']);
const pruned = z.union([
  z.enum(['all', 'before-last-message']),
  z.templateLiteral(['before-last-', z.int().min(1), '-messages']),
]);

// These modules import their library, so they load only when a preset names them.
const trim = () => loadLibrary(() => import('./langchain-trim.ts'), '@langchain/core');
const middleware = () =>
  loadLibrary(() => import('./langchain-middleware.ts'), 'langchain @langchain/core');

/** Other libraries' own code. Settings have the names and the defaults that the library gives them. */
export const PEERS: Record<string, CatalogueEntry> = {
  langchain_trim: entry(async (given) => (await trim()).langchainTrim(given), {
    maxTokens: count,
    strategy: z.literal('last'),
    includeSystem: z.boolean(),
    allowPartial: z.boolean(),
    startOn: messageTypes,
    endOn: messageTypes,
  }),
  langchain_summarization: entry(
    async (given) => (await middleware()).langchainSummarization(given),
    {
      trigger,
      keep,
      trimTokensToSummarize: count,
      summaryPrompt: z.string().includes('{messages}'),
      summaryPrefix: z.string(),
      model: writerSettings.model,
      tokenCountMethod,
    },
  ),
  langchain_context_editing: entry(
    async (given) => (await middleware()).langchainContextEditing(given),
    {
      trigger,
      keep,
      clearToolInputs: z.boolean(),
      excludeTools: z.array(z.string()),
      placeholder: z.string(),
      tokenCountMethod,
    },
  ),
  ai_sdk_prune: entry(aiSdkPrune, {
    toolCalls: z.union([
      pruned,
      z.literal('none'),
      z.array(z.strictObject({ type: pruned, tools: z.array(z.string()).optional() })),
    ]),
    emptyMessages: z.enum(['keep', 'remove']),
  }),
  ai_sdk_prepare_step: entry(aiSdkPrepareStep, { module: z.string().min(1) }),
};
