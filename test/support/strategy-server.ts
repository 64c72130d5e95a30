import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A strategy on loopback. `answer` gives the reply's JSON, or gives nothing and uses the response. */
export async function strategyServer(answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    requests.push({ url: request.url, headers: request.headers, body });
    const reply = answer(body, response);
    if (reply) response.end(JSON.stringify(reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close().closeAllConnections();
  };
  onTestFinished(close);
  return { host: `127.0.0.1:${server.address().port}`, requests, close };
}
