#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { isSupported, OLD_NODE } from './node-version.js';

if (!isSupported()) {
  console.error(OLD_NODE);
  process.exit(1);
}
// The package holds no source, and a checkout's dist/ may be stale.
const inCheckout = existsSync(new URL('../cli/main.ts', import.meta.url));
await import(inCheckout ? '../cli/main.ts' : '../dist/cli/main.js');
