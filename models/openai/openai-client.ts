import OpenAI from 'openai';
import { type Endpoint, NEVER_MS } from '../backend.ts';

/** The SDK reads an OpenAI account from the environment, which other vendors must not be sent. */
export function openAiClient(vendor: string, { url, key, fetch }: Endpoint): OpenAI {
  return new OpenAI({
    apiKey: key,
    adminAPIKey: null,
    baseURL: url,
    fetch,
    maxRetries: 0,
    timeout: NEVER_MS,
    logLevel: 'off',
    ...(vendor !== 'openai' && {
      organization: null,
      project: null,
      defaultHeaders: { ...withoutCustomHeaders(), authorization: `Bearer ${key}` },
    }),
  });
}

function withoutCustomHeaders(): Record<string, null> {
  const names = process.env.OPENAI_CUSTOM_HEADERS?.match(/^[^:\n]+(?=:)/gm) ?? [];
  return Object.fromEntries(names.map((name) => [name.trim().toLowerCase(), null]));
}
