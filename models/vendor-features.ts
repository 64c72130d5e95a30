import type { VendorFeature } from '../core/model.ts';
import { claudeVersion, isGpt } from './parameters.ts';

/** An open model behind one of these APIs has none: its server may ignore the request's extra fields. */
export function featuresOf(api: 'messages' | 'responses', model: string): VendorFeature[] {
  if (api === 'responses') return isGpt(model) ? ['openai_compaction'] : [];
  const version = claudeVersion(model)?.version ?? 0;
  if (version >= 4.6) return ['anthropic_context_editing', 'anthropic_compaction'];
  return version >= 4 ? ['anthropic_context_editing'] : [];
}
