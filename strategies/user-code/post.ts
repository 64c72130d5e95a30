import { once } from 'node:events';
import { request as http, type IncomingMessage } from 'node:http';
import { request as https } from 'node:https';
import { messageOf } from '../../core/errors.ts';
import { Halt } from '../halt.ts';

const MOST_MIB = 64;
const TICK_MS = 50;

async function bodyOf(response: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response) {
    size += chunk.length;
    if (size > MOST_MIB * 2 ** 20)
      throw new Halt('error', `its reply is larger than ${MOST_MIB} MiB`, { fatal: true });
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** Sends JSON to this address and to no other, through no proxy and no redirect. */
export async function post(
  url: URL,
  body: object,
  seconds: number,
): Promise<{ status: number; text: string }> {
  const stop = new AbortController();
  // Ticks are counted, not the clock, so that a busy spell of ours is not held against it.
  let left = seconds * 1000;
  const timer = setInterval(() => {
    left -= TICK_MS;
    if (left <= 0) stop.abort();
  }, TICK_MS);
  try {
    const request = (url.protocol === 'https:' ? https : http)(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', accept: 'application/json' },
      agent: false,
      signal: stop.signal,
    });
    request.on('error', () => {}).end(JSON.stringify(body));
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    return { status: response.statusCode ?? 0, text: await bodyOf(response) };
  } catch (error) {
    if (error instanceof Halt) throw error;
    if (stop.signal.aborted)
      throw new Halt('error', `it did not answer within ${seconds} s`, { fatal: true });
    const { code = messageOf(error) } = error as NodeJS.ErrnoException;
    throw new Halt('error', `the connection failed (${code})`);
  } finally {
    clearInterval(timer);
  }
}
