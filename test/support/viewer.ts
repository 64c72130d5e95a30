import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished } from 'vitest';

const LISTEN = `--import ${new URL('listen-on-loopback.js', import.meta.url)}`;

/** Runs a shell command that starts promptfoo's viewer, for as long as the test. Gives its address. */
export function startViewer(command: string, { dir, env }): Promise<string> {
  const child = spawn(`exec ${command} --no`, {
    cwd: dir,
    shell: true,
    env: { ...env, NODE_OPTIONS: `${env.NODE_OPTIONS} ${LISTEN}` },
  });
  const closed = once(child, 'close');
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await closed;
  });
  let output = '';
  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (chunk) => {
        output += chunk;
        const address = /Listening on (\S+)\n/.exec(output)?.[1];
        if (address) resolve(address);
      });
    closed.then(() => reject(new Error(output)));
  });
}
