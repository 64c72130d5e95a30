import { expect, it } from 'vitest';
import { dataset, smallSession } from './support/conversations.ts';
import { project } from './support/project.ts';

const CRAMMER = `export default (messages) =>
  messages.at(-1).content?.startsWith('Wh')
    ? messages
    : messages.slice(messages.findLastIndex(({ role }) => role === 'user'));`;

it('runs the controls by name, and does not take a strategy that crams for probes as cheap', async () => {
  const { cli, json } = project({
    'd.json': dataset(smallSession('s', { turns: 40, resultTokens: 200 })),
    'crammer.mjs': CRAMMER,
  });
  const presets = 'crammer.mjs,full_history,as_recorded,oracle';
  const flags = ['--presets', presets, '--prices', 'claude-sonnet-5-5', '--out', 'out'];
  const { code, output } = await cli(['run', 'd.json', ...flags]);
  expect(code, output).toBe(0);
  const summary = json('out/summary.json');
  const [crammer, full, ...controls] = summary.presets;
  expect(controls.map(({ builtIn, kept }) => [builtIn, kept.value])).toEqual([
    ['as_recorded', 1],
    ['oracle', 1],
  ]);
  expect([crammer.kept.value, full.costs[0].probeUsd]).toEqual([1, 0]);
  expect(crammer.costs[0].perTurnUsd).toBeLessThan(full.costs[0].perTurnUsd);
  expect(summary.recommendation.preset).toBe('full_history');
  expect(output.replace(/\s+/g, ' ')).toMatch(/crammer brings back .* treats probes unlike/);
});
