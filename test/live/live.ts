import { inject, type TestContext } from 'vitest';

/** The real model that the live tests talk to. */
export interface LiveServer {
  /** The server's origin, with no path. */
  url: string;
  model: string;
  /** The context window, in tokens. */
  window: number;
  apis: ('chat' | 'messages')[];
}

export type Live = LiveServer | { skip: string };

declare module 'vitest' {
  interface ProvidedContext {
    live: Live;
  }
}

/** The `--model`, `--base-url` and `--window` that reach `api`. Skips the test where none do. */
export function liveModel(
  context: TestContext,
  api: LiveServer['apis'][number],
): { id: string; baseUrl: string; window: number } {
  const live = inject('live');
  if ('skip' in live) return context.skip(live.skip);
  if (!live.apis.includes(api)) return context.skip(`this server has no ${api} API`);
  return api === 'chat'
    ? { id: `openai:${live.model}`, baseUrl: `${live.url}/v1`, window: live.window }
    : { id: `anthropic:${live.model}`, baseUrl: live.url, window: live.window };
}
