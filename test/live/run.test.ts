import { join } from 'node:path';
import { expect, it } from 'vitest';
import { project } from '../support/project.ts';
import { liveModel } from './live.ts';

const DATA = process.env.CONTEXT_EVALS_TEST_DATA;

it.for(['chat', 'messages'])(
  'runs tau-bench conversations on a real model through %s',
  async (api, context) => {
    const { id, baseUrl, window } = liveModel(context, api);
    if (!DATA) context.skip('CONTEXT_EVALS_TEST_DATA is not set');
    const { cli, csv, json, write } = project();
    await cli([
      'import',
      join(DATA, 'openai-chat/tau-bench-airline-gpt-4o.json'),
      '--out',
      'all.json',
      '--plant',
      '3',
    ]);
    const bySize = json('all.json').sessions.sort(
      (a, b) => JSON.stringify(a).length - JSON.stringify(b).length,
    );
    write('few.json', { version: 1, sessions: bySize.slice(0, api === 'chat' ? 3 : 1) });

    const settings = ['--model', id, '--base-url', baseUrl, '--window', String(window)];
    const presets = ['--presets', 'full_history,sliding_window,no_history'];
    const { stdout } = await cli(['run', 'few.json', ...presets, ...settings, '-j', '1']);
    console.log(stdout.slice(stdout.search(/^\d sessions?,/m)));

    // A small model may ramble until it is cut off. That is an error cell, and no fault of ours.
    const summary = json('runs/latest/summary.json');
    for (const { text } of summary.alarms.filter(({ kind }) => kind === 'error'))
      expect(text).toContain('cut off');
    const [full, , none] = summary.presets;
    expect([full.kept.value, none.kept.value, none.recall.value]).toEqual([1, 0, 0]);
    const answered = csv('runs/latest/results.csv').filter(({ status }) => status === 'ok');
    expect(answered.length).toBeGreaterThan(4);
    for (const row of answered)
      expect(Math.min(row.input_tokens, row.output_tokens, row.ttft_ms)).toBeGreaterThan(0);
  },
);
