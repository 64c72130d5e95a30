// Usage: read-one.ts bare|ours FILE. Prints the CPU time of reading it.
import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { readPath } from '../../datasets/load.ts';
import { cpuOf } from './measure.ts';

const [way, path = ''] = process.argv.slice(2);

async function parseLines(): Promise<void> {
  for await (const line of createInterface(createReadStream(path))) JSON.parse(line);
}

console.log(await cpuOf(way === 'bare' ? parseLines : () => readPath(path, {})));
