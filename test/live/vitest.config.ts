import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  root: fileURLToPath(new URL('../..', import.meta.url)),
  test: {
    include: ['test/live/**/*.test.ts'],
    globalSetup: ['test/live/global-setup.ts'],
    setupFiles: ['test/support/loopback-only.js'],
    // The server answers one request at a time, on the CPU.
    fileParallelism: false,
    maxConcurrency: 1,
    testTimeout: 30 * 60_000,
    hookTimeout: 30 * 60_000,
    reporters: ['verbose'],
  },
});
