import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { readYaml } from '../../core/io/yaml-file.ts';

export const SUITES = join(import.meta.dirname, '../../suites');

export interface Column {
  label: string;
  config?: Record<string, unknown>;
}

/** The parts of the rivals that an offline replay leaves out. */
export const NOT_RUN: Record<string, string> = {
  headroom:
    'its Kompress model for prose is off, since it must be downloaded. It has no size limit, and the agent does not call its tool that brings text back.',
  distil:
    'it has no size limit, and the agent does not call its tool that brings text back. Its proxy also evicts after a pause, which is not replayed.',
  pydantic:
    'its default last tier needs a model to summarise, so its own sliding window stands in. Its `ToolOutputLimits`, which caps a result as the tool returns it, is not replayed.',
  cliff: 'it is not shown thinking blocks, whose text its summaries would otherwise keep.',
};

/** The suite's providers that have a config, which are not ours. */
export function rivalColumns(): Column[] {
  const { providers } = readYaml(join(SUITES, 'rivals.yaml')).value as { providers: Column[] };
  return providers.filter(({ config }) => config);
}

/** A failure is printed here, and shows again as each column that did not run. */
export function installRivals(): void {
  const python =
    process.env.CONTEXT_EVALS_PYTHON || (process.platform === 'win32' ? 'python' : 'python3');
  spawnSync(python, [join(SUITES, 'rivals/install.py')], { stdio: ['ignore', 2, 2] });
}
