import type { CallApiContextParams, CallApiOptionsParams, ProviderResponse } from 'promptfoo';
import { PresetProvider, type ProviderOptions } from '../providers/provider.ts';
import { run } from './current.ts';
import { noteLogger } from './tally.ts';

const NO_HOOKS = 'The config lacks the context-evals hooks. Add them under `extensions`.';

/** Only a provider is told of the config's folder and `env`, and the tests need both. */
export default class Provider extends PresetProvider {
  constructor(options: ProviderOptions = {}) {
    super(options, async () => {
      run.endWith(1, NO_HOOKS);
      throw new Error(NO_HOOKS);
    });
    run.config = { dir: this.basePath, env: options.env };
  }

  override callApi(
    prompt: string,
    context?: Partial<CallApiContextParams>,
    options?: CallApiOptionsParams,
  ): Promise<ProviderResponse> {
    noteLogger(context?.logger);
    return super.callApi(prompt, context, options);
  }
}
