import { join } from 'node:path';
import type {
  ApiProvider,
  CallApiContextParams,
  CallApiOptionsParams,
  ProviderResponse,
} from 'promptfoo';
import { lostBy } from '../assertions/score.ts';
import { InputError } from '../core/errors.ts';
import type { Bundle } from '../core/records/bundle.ts';
import { paths } from '../core/records/run-folder.ts';
import type { Column } from '../providers/column.ts';
import type { CellKey } from '../providers/trial.ts';
import { endWith } from '../run/ending.ts';
import { current } from './current.ts';

const SHOWN_CHARS = 6000;

function outputOf({ status, fault, answer }: Bundle): string {
  if (!answer) return `(${status}: ${fault})`;
  if (!answer.text) return '(no answer)';
  return answer.text.length > SHOWN_CHARS ? `${answer.text.slice(0, SHOWN_CHARS)}…` : answer.text;
}

/** A cell records its own faults, so this one is the disk's: more calls would be paid for and lost. */
function stopIfUnsaved(error: unknown): never {
  if (!(error instanceof InputError)) throw error;
  endWith(1, `Stopped. ${error.message}`);
  process.exit(1);
}

/** One preset, as a promptfoo provider. */
export default class PresetProvider implements ApiProvider {
  /** promptfoo sets it once the provider is built. */
  label?: string;
  readonly config: Record<string, unknown>;
  readonly basePath: string;
  #open?: { column: Column; dir: string };

  constructor({
    config: { basePath, ...config } = {},
    env,
  }: { config?: Record<string, unknown>; env?: NodeJS.ProcessEnv } = {}) {
    current.env = env;
    this.config = config;
    this.basePath = typeof basePath === 'string' ? basePath : process.cwd();
    current.configDir = this.basePath;
  }

  id(): string {
    return `context-evals:${this.label || this.config.preset || 'preset'}`;
  }

  open(column: Column, dir: string): void {
    this.#open = { column, dir };
  }

  async callApi(
    _prompt: string,
    context?: CallApiContextParams,
    options?: CallApiOptionsParams,
  ): Promise<ProviderResponse> {
    const key = context?.test?.metadata as CellKey | undefined;
    const session = key && current.plan?.sessions.get(key.session);
    const probe = session?.probes.find(({ id }) => id === key?.probe);
    if (!this.#open) {
      const error = 'The config lacks the context-evals hooks. Add them under `extensions`.';
      endWith(1, error);
      return { error };
    }
    if (!key || !session || !probe)
      return {
        error: 'A context-evals preset answers only the tests that context-evals generates.',
      };

    const trial = key.trial + (context?.repeatIndex ?? 0) * (current.plan?.settings.repeat ?? 1);
    current.trials = Math.max(current.trials, trial);
    const { bundle, spentUsd } = await this.#open.column
      .cell({ session, probe, trial, signal: options?.abortSignal })
      .catch(stopIfUnsaved);
    const { answer } = bundle;
    const metadata = {
      status: bundle.status,
      answered_by: bundle.byModel
        ? current.plan?.run.model.id
        : 'the offline reader, which is not a language model',
      lost_by: lostBy(bundle, null) || undefined,
      request_messages: bundle.request.length,
      bundle: join(this.#open.dir, paths.bundle(bundle)),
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
