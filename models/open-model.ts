import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError, suggest } from '../core/errors.ts';
import type { Model, VendorFeature } from '../core/model.ts';
import type { Backend } from './backend.ts';
import { findEndpoint, VENDORS, type VendorName } from './endpoints.ts';
import type { Budget } from './serving/budget.ts';
import { withResponseCache } from './serving/response-cache.ts';
import { servedModel } from './serving/served-model.ts';
import { featuresOf } from './vendor-features.ts';

export interface ModelOptions {
  /** Another server for the vendor. `reader` and `promptfoo:` models ignore it. */
  baseUrl?: string;
  /** There is no response cache without it. */
  cacheDir?: string;
  /** The folder that a `promptfoo:file://` path is relative to. The working folder is tried next. */
  basePath?: string;
  budget?: Budget;
}

interface Connection {
  backend: Backend;
  /** Tells apart, in the response cache, different models that go by one id. */
  origin: unknown;
  features?: VendorFeature[];
}

const PREFIXES = [...Object.keys(VENDORS), 'promptfoo'];

/** Loads only the SDK that the model needs, and sends nothing yet. */
export async function openModel(id: string, options: ModelOptions = {}): Promise<Model> {
  if (id === 'reader') return (await import('./reader/reader.ts')).reader;
  const { prefix, name } = parseId(id);
  const { backend, origin, features } =
    prefix === 'promptfoo'
      ? await connectProvider(name, providerFolder(id, [options.basePath ?? '.', '.']))
      : await connectVendor(prefix as VendorName, name, options.baseUrl);
  const model = { ...servedModel(id, backend, options.budget, options.baseUrl), features };
  return options.cacheDir ? withResponseCache(model, { dir: options.cacheDir, origin }) : model;
}

export function parseId(id: string): { prefix: string; name: string } {
  const [prefix = '', ...rest] = id.split(':');
  const name = rest.join(':').trim();
  const known = PREFIXES.includes(prefix);
  if (known && name) return { prefix, name };
  const place = `model "${id}"`;
  if (!known && name) {
    const cause = `"${prefix}" is not a known vendor.`;
    throw new InputError({ place, cause, remedy: suggest(prefix, PREFIXES) });
  }
  throw new InputError({
    place,
    cause: known ? 'it names a vendor but no model.' : 'it names no vendor.',
    remedy: `Use "reader", or VENDOR:MODEL with one of: ${PREFIXES.join(', ')}.`,
  });
}

async function connectVendor(
  vendor: VendorName,
  model: string,
  baseUrl: string | undefined,
): Promise<Connection> {
  const endpoint = await findEndpoint(vendor, model, baseUrl);
  if (vendor === 'anthropic') {
    const { anthropicMessages } = await import('./anthropic/anthropic-messages.ts');
    return {
      backend: anthropicMessages(endpoint),
      origin: ['messages', endpoint.url],
      features: featuresOf('messages', model),
    };
  }
  if (vendor === 'openai' && !baseUrl) {
    const { openAiResponses } = await import('./openai/openai-responses.ts');
    return {
      backend: openAiResponses(endpoint),
      origin: ['responses', endpoint.url],
      features: featuresOf('responses', model),
    };
  }
  const { chatCompletions } = await import('./openai/chat-completions.ts');
  return { backend: chatCompletions(vendor, endpoint), origin: ['chat', endpoint.url] };
}

async function connectProvider(name: string, basePath: string): Promise<Connection> {
  const { promptfooProvider } = await import('./promptfoo-provider.ts');
  const backend = await promptfooProvider(name, basePath);
  const urls = Object.entries(process.env).filter(([key]) => /_(BASE_URL|API_HOST)$/.test(key));
  return { backend, origin: [basePath, urls.sort(), providerSource(name, basePath)] };
}

/** The first of these folders that holds a `promptfoo:` model's file, or else the first of all. */
export function providerFolder(id: string, folders: [string, ...string[]]): string {
  const name = id.replace(/^promptfoo:/, '').trim();
  return resolve(folders.find((dir) => providerSource(name, dir) !== undefined) ?? folders[0]);
}

/** The text of a provider's file, so that an edited provider is asked afresh. */
function providerSource(name: string, basePath: string): string | undefined {
  const path = name.replace(/^(file:\/\/|python:)/, '').replace(/:\w+$/, '');
  try {
    return readFileSync(resolve(basePath, path), 'utf8');
  } catch {
    return undefined;
  }
}
