#!/usr/bin/env node
import { isSupported, OLDEST_NODE } from './node-version.js';

if (!isSupported()) {
  console.error(
    `context-evals needs Node ${OLDEST_NODE} or later, and this is ${process.version}.`,
  );
  console.error('Install Node 24 from https://nodejs.org.');
  process.exit(1);
}
await import('../cli/main.ts');
