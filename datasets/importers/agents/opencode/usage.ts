import type { Usage } from '../../../../core/message.ts';
import type { Fields } from '../../../values.ts';
import { fieldsOf, kindOf, readCallUsage } from '../../call-facts.ts';
import type { ImportLog } from '../../importer.ts';
import { tokensOf } from '../fields.ts';

/** The releases from which `input` leaves out the cache, and `output` the reasoning, for every vendor. */
const CACHE_APART = '1.0.62';
const REASONING_APART = '1.3.16';

export interface Writer {
  version: unknown;
  provider: unknown;
}

function isBefore(version: unknown, release: string): boolean {
  const text = kindOf(version);
  // Previews and local builds are numbered 0.0.0, or not at all.
  if (!/^\d+\.\d+/.test(text) || text.startsWith('0.0.0')) return false;
  return text.localeCompare(release, 'en', { numeric: true }) < 0;
}

/** Which counts overlap has changed over time. The vendor's `total` settles it, or else the version. */
export function readTokens(
  tokens: Fields,
  { version, provider }: Writer,
  log: ImportLog,
): Usage | undefined {
  const { read, write } = fieldsOf(tokens.cache);
  const [input, output, reasoning] = [
    tokensOf(tokens.input),
    tokensOf(tokens.output),
    tokensOf(tokens.reasoning),
  ];
  const cache = tokensOf(read) + tokensOf(write);
  const cacheWithin =
    isBefore(version, CACHE_APART) && !/anthropic|bedrock/.test(kindOf(provider)) && cache <= input;
  const prompt = cacheWithin ? input : input + cache;
  const beyond = tokensOf(tokens.total) - prompt - output;
  const reasoningWithin = [0, reasoning].includes(beyond)
    ? beyond === 0
    : isBefore(version, REASONING_APART) && !/google/.test(kindOf(provider)) && reasoning <= output;
  return readCallUsage(
    {
      prompt_tokens: prompt,
      completion_tokens: reasoningWithin ? output : output + reasoning,
      prompt_tokens_details: { cached_tokens: read, cache_write_tokens: write },
    },
    log,
  );
}
