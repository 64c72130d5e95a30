import type { Readable } from 'node:stream';

/** Unlike node:readline, splits at "\n" alone: JSON leaves U+2028 and U+2029 unescaped. */
export function onLines(stream: Readable, listener: (line: string) => void): void {
  let start = '';
  stream.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = chunk.split('\n');
    lines[0] = start + lines[0];
    start = lines.pop() ?? '';
    for (const line of lines) listener(line);
  });
}
