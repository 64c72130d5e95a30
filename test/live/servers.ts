import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { llamaServer, transformers } from './install.ts';
import type { LiveServer } from './live.ts';

const HOST = '127.0.0.1';
const WINDOW = 8192;
/** Long enough for `transformers serve` to download its model. */
const START_LIMIT_MS = 20 * 60_000;

export interface Running {
  server: LiveServer;
  stop(): Promise<void>;
}

async function freePort(): Promise<number> {
  const listener = createServer().listen(0, HOST);
  await once(listener, 'listening');
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), 'close');
  return port;
}

function healthy(url: string): Promise<boolean> {
  return fetch(`${url}/health`, { signal: AbortSignal.timeout(5000) }).then(
    (response) => response.ok,
    () => false,
  );
}

async function serve(
  command: string,
  args: string[],
  served: Pick<LiveServer, 'model' | 'apis'>,
): Promise<Running> {
  const port = await freePort();
  const url = `http://${HOST}:${port}`;
  const child = spawn(command, [...args, '--host', HOST, '--port', String(port)], {
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let log = '';
  const record = (text: unknown) => {
    log = `${log}${text}`.slice(-3000);
  };
  child.stdout.on('data', record);
  child.stderr.on('data', record);
  child.on('error', record);
  let ended = false;
  const closed = new Promise((resolve) => child.on('close', resolve)).then(() => {
    ended = true;
  });
  // The server holds nothing worth saving, and would finish its reply before obeying SIGTERM.
  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);
  const stop = () => {
    kill();
    return closed;
  };

  const deadline = Date.now() + START_LIMIT_MS;
  while (!(await healthy(url))) {
    if (ended || Date.now() > deadline) {
      await stop();
      throw new Error(`${command} did not start with ${served.model}. Its last output:\n${log}`);
    }
    await sleep(250);
  }
  return { server: { url, window: WINDOW, ...served }, stop };
}

export function serveGguf(path: string): Promise<Running> {
  const model = basename(path, '.gguf');
  const args = ['--model', path, '--alias', model, '--ctx-size', String(WINDOW)];
  return serve(llamaServer(), [...args, '--parallel', '1', '--temp', '0'], {
    model,
    apis: ['chat', 'messages'],
  });
}

export function serveTransformers(model: string): Promise<Running> {
  // Most CPUs only emulate the bfloat16 that the weights come in, which is far slower.
  const args = ['serve', model, '--device', 'cpu', '--dtype', 'float32'];
  return serve(transformers(), [...args, '--max-model-len', String(WINDOW)], {
    model,
    apis: ['chat'],
  });
}
