import type {
  ApiProvider,
  CallApiContextParams,
  CallApiOptionsParams,
  ProviderResponse,
} from 'promptfoo';
import { type Answered, responseOf } from './response.ts';
import type { CellKey } from './trial.ts';

/** Runs a cell, and says where its record is. Undefined for a test that is not ours. */
export type Ask = (
  key: CellKey,
  options: { repeatIndex: number; noCache: boolean; signal?: AbortSignal },
) => Promise<Answered | undefined>;

export interface ProviderOptions {
  config?: Record<string, unknown>;
  env?: NodeJS.ProcessEnv;
}

/** One preset, as a promptfoo provider. */
export class PresetProvider implements ApiProvider {
  /** promptfoo sets it once the provider is built. */
  label?: string;
  readonly config: Record<string, unknown>;
  readonly basePath: string;
  #ask: Ask;

  /** `ask` answers until the run has started. */
  constructor({ config: { basePath, ...config } = {} }: ProviderOptions, ask: Ask) {
    this.config = config;
    this.basePath = typeof basePath === 'string' ? basePath : process.cwd();
    this.#ask = ask;
  }

  id(): string {
    return `context-evals:${this.label || this.config.preset || 'preset'}`;
  }

  open(ask: Ask): void {
    this.#ask = ask;
  }

  async callApi(
    _prompt: string,
    { test, repeatIndex = 0, bustCache = false }: Partial<CallApiContextParams> = {},
    options?: CallApiOptionsParams,
  ): Promise<ProviderResponse> {
    // That variable is about promptfoo's own cache. Without ours, a stopped run is paid for twice.
    const noCache = bustCache && !/^(false|0)$/i.test(process.env.PROMPTFOO_CACHE_ENABLED ?? '');
    const key = (test?.metadata ?? {}) as CellKey;
    const cell = await this.#ask(key, { repeatIndex, noCache, signal: options?.abortSignal });
    if (!cell)
      return {
        error: 'A context-evals preset answers only the tests that context-evals generates.',
      };
    return responseOf(cell);
  }
}
