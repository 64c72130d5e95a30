import type {
  ApiProvider,
  CallApiContextParams,
  CallApiOptionsParams,
  ProviderResponse,
} from 'promptfoo';
import { lostBy } from '../assertions/score.ts';
import type { Bundle, Replay } from '../core/records/bundle.ts';
import { needsResponse } from './needs/response.ts';
import type { CellKey } from './trial.ts';

const SHOWN_CHARS = 6000;

function outputOf({ status, fault, answer }: Bundle): string {
  if (!answer) return `(${status}: ${fault})`;
  if (!answer.text) return '(no answer)';
  return answer.text.length > SHOWN_CHARS ? `${answer.text.slice(0, SHOWN_CHARS)}…` : answer.text;
}

type Answered = ({ bundle: Bundle } | { replay: Replay }) & {
  spentUsd: number | null;
  model: string;
  path: string;
};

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
    if ('replay' in cell)
      return { ...needsResponse(cell.replay, cell.path), cost: cell.spentUsd ?? undefined };
    const { bundle, spentUsd, model, path } = cell;
    const { answer } = bundle;
    const metadata = {
      status: bundle.status,
      answered_by: bundle.byModel ? model : 'the offline reader, which is not a language model',
      lost_by: lostBy(bundle, null) || undefined,
      request_messages: bundle.request.length,
      bundle: path,
    };
    const cost = spentUsd ?? undefined;
    if (bundle.status === 'error') return { error: bundle.fault, cost, metadata };
    const tokenUsage = answer && {
      prompt: answer.usage.input,
      completion: answer.usage.output,
      total: answer.usage.input + answer.usage.output,
      completionDetails: {
        cacheReadInputTokens: answer.usage.cacheRead,
        cacheCreationInputTokens: answer.usage.cacheWrite,
      },
    };
    const source = answer && !bundle.byModel ? '[offline reader]\n' : '';
    return {
      output: source + outputOf(bundle),
      tokenUsage,
      cost,
      latencyMs: answer?.latencyMs,
      metadata,
    };
  }
}
