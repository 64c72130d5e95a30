import { afterAll, vi } from 'vitest';
import './loopback-only.js';

// A worker runs many files in one process, so none may leave its stubs to the next.
afterAll(() => {
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
  vi.useRealTimers();
});
