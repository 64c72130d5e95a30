import type { Plan } from '../run/plan.ts';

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
