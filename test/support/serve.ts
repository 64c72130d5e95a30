import { onTestFinished } from 'vitest';
import { startVendorServer } from './vendor-server.ts';

/** A contract server that lasts as long as the test. */
export async function serve(options) {
  const server = await startVendorServer(options);
  onTestFinished(() => server.close());
  return server;
}
