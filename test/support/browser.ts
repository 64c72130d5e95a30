import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { type Browser, chromium, type Page } from 'playwright-core';
import { afterAll, onTestFinished } from 'vitest';
import { onPath } from './on-path.ts';

export const CHROMIUM = onPath('chromium', 'chromium-browser', 'google-chrome');
const OFFLINE = [
  '--disable-background-networking',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

interface View {
  width?: number;
  colorScheme?: 'light' | 'dark';
  javaScriptEnabled?: boolean;
}

/** One Chromium for a file's tests. A page's `noise` is whatever it logged, threw or asked for. */
export function sharedBrowser() {
  let launched: Promise<Browser> | undefined;
  afterAll(async () => (await launched)?.close());
  return async (path: string, { width = 1280, ...rest }: View = {}) => {
    launched ??= chromium.launch({ executablePath: CHROMIUM, args: OFFLINE });
    const page = await (await launched).newPage({ viewport: { width, height: 800 }, ...rest });
    onTestFinished(() => page.close());
    const url = path.startsWith('http://127.0.0.1:') ? path : pathToFileURL(path).href;
    const noise: string[] = [];
    page.on('console', (message) => noise.push(message.text()));
    page.on('pageerror', (error) => noise.push(error.message));
    page.on('request', (request) => request.url() === url || noise.push(request.url()));
    await page.goto(url);
    return { page, noise };
  };
}

/** What axe finds, with every rule that it turns on by default. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  await page.evaluate(axe.source);
  const { violations }: axe.AxeResults = await page.evaluate(
    "axe.run({ resultTypes: ['violations'], preload: false })",
  );
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`);
}
