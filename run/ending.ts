import { writeSync } from 'node:fs';

let ending: { exitCode: number; text: string } | undefined;

/** Sets the process's last words and exit code. A later call replaces an earlier one. */
export function endWith(exitCode: number, text: string): void {
  ending = { exitCode, text };
}

// promptfoo prints after its last hook, and exits 0 when interrupted. So ours waits for the exit.
process.once('exit', () => {
  if (!ending) return;
  writeSync(1, `\n${ending.text}\n`);
  if (ending.exitCode !== 0) process.exitCode = ending.exitCode;
});

// When our command line is killed outright, promptfoo must not go on spending without it.
const parent = Number(process.env.CONTEXT_EVALS_PARENT_PID);
if (parent === process.ppid)
  setInterval(() => process.ppid !== parent && process.exit(1), 200).unref();
