import type { Plan } from './plan.ts';

/** promptfoo builds the providers, then the tests, then calls the hooks. This is what they share. */
export const current: {
  configDir?: string;
  /** The config's `env` block. */
  env?: NodeJS.ProcessEnv;
  plan?: Plan;
  /** The run's folder. */
  dir?: string;
  /** The highest trial so far. */
  trials: number;
} = { trials: 0 };

/** How a test names its probe. Users' text stays out of it, since promptfoo renders templates. */
export interface CellKey {
  session: string;
  probe: string;
  type: string;
  trial: number;
}
