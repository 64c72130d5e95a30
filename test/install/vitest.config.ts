import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  root: fileURLToPath(new URL('../..', import.meta.url)),
  test: {
    include: ['test/install/**/*.test.ts'],
    setupFiles: ['test/support/loopback-only.js'],
    testTimeout: 20 * 60_000,
    // Removing an installed project takes a while.
    hookTimeout: 5 * 60_000,
    reporters: ['verbose'],
  },
});
