import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { dataset, smallSession } from './support/conversations.ts';
import { project } from './support/project.ts';
import { startVendorServer } from './support/vendor-server.ts';

it("runs a vendor's compaction from the command line, and refuses it on another API", async () => {
  const server = await startVendorServer({
    reply: ({ api }) => (api === 'compact' ? 'The checksum is zq-77120.' : 'I do not know.'),
  });
  onTestFinished(() => server.close());
  const { cli, csv, dir } = project({
    'data.json': dataset(smallSession('small', { turns: 12, resultTokens: 2600 })),
  });
  const args = [
    'run',
    'data.json',
    '--presets',
    'openai_compaction',
    '--model',
    'openai:gpt-6-luna',
    '--out',
    'out',
  ];

  const refused = await cli([...args, '--base-url', server.url]);
  expect(refused.output).toContain('set OPENAI_BASE_URL');
  expect([refused.code, server.requests, existsSync(join(dir, 'out'))]).toEqual([1, [], false]);

  const { code, output } = await cli(args, { OPENAI_BASE_URL: server.url });
  expect(code, output).toBe(0);
  const kept = Object.fromEntries(csv('out/results.csv').map((row) => [row.followon_id, row.kept]));
  expect(kept).toEqual({ port: '1', checksum: '', owner: '1' });
  expect(csv('out/sessions.csv')[0].summary_calls).toBe('1');
  expect(output).toMatch(/67\D{1,5}100%/);
}, 240_000);
