import { Run } from '../run/run.ts';

/** promptfoo builds the providers, then the tests, then calls the hooks, and passes nothing between them. */
export const run = new Run();

// When our command line is killed outright, promptfoo must not go on spending without it.
const parent = Number(process.env.CONTEXT_EVALS_PARENT_PID);
if (parent === process.ppid)
  setInterval(() => process.ppid !== parent && process.exit(1), 200).unref();
