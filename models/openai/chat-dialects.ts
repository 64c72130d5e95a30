import type { ModelRequest } from '../../core/model.ts';
import {
  claudeParameters,
  gptParameters,
  isGpt,
  outputLimit,
  type Parameters,
  REASONING_ROOM,
} from '../parameters.ts';
import { scopeKey } from '../wire.ts';

export type ChatVendor = 'openai' | 'deepseek' | 'gemini' | 'openrouter' | 'ollama';

/** How one vendor's Chat Completions differs from the others'. */
export interface Dialect {
  fields: Record<string, unknown>;
  /** `fields` holds a key that separates the vendor's prompt cache. */
  keyed?: boolean;
  /** Claude is upstream, which needs cache marks and tool definitions. */
  claude?: boolean;
  /** Stands in for the signature of a call that the model did not make. */
  signature?: unknown;
}

/** Some open models reason and their names do not say which. Their windows leave less to spare. */
const OPEN_MODEL: Parameters = { temperature: 0, room: 4096 };

export function dialectOf(vendor: ChatVendor, model: string, request: ModelRequest): Dialect {
  const sampling = (parameters: Parameters): Record<string, unknown> => ({
    max_tokens: outputLimit(request, parameters),
    temperature: parameters.temperature,
  });
  switch (vendor) {
    case 'openai': {
      if (!isGpt(model)) return { fields: sampling({ temperature: 0 }) };
      const parameters = gptParameters(model);
      const { temperature, effort: reasoning_effort } = parameters;
      const max_completion_tokens = outputLimit(request, parameters);
      return { fields: { max_completion_tokens, temperature, reasoning_effort } };
    }
    case 'deepseek': {
      const own = { thinking: { type: 'disabled' }, user_id: scopeKey(request.scope) };
      return { fields: { ...sampling({ temperature: 0 }), ...own }, keyed: true };
    }
    case 'gemini':
      return {
        fields: sampling({ room: REASONING_ROOM }),
        signature: { google: { thought_signature: 'skip_thought_signature_validator' } },
      };
    case 'openrouter': {
      const plugins = [{ id: 'context-compression', enabled: false }];
      const claude = model.startsWith('anthropic/');
      return { fields: { ...sampling(upstreamParameters(model)), plugins }, claude };
    }
    case 'ollama':
      return { fields: sampling(OPEN_MODEL) };
  }
}

/** Reasoning stays at the upstream default, so a model that can reason is given room to. */
function upstreamParameters(model: string): Parameters {
  const name = model.slice(model.indexOf('/') + 1);
  const reasoning = { room: REASONING_ROOM };
  if (name.startsWith('claude')) {
    return claudeParameters(name).thinking ? reasoning : claudeParameters(name);
  }
  if (isGpt(name)) return gptParameters(name).effort ? reasoning : gptParameters(name);
  return name.startsWith('gemini') ? reasoning : OPEN_MODEL;
}
