import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['**/*.test.ts'],
    exclude: ['**/node_modules/**', '.tools/**', 'dist/**', 'test/live/**', 'test/install/**'],
    setupFiles: ['test/support/loopback-only.js'],
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
