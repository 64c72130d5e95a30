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
