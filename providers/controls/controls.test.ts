import { describe, expect, it } from 'vitest';
import { servedCalls } from '../../core/records/needs.ts';
import { plantFacts } from '../../datasets/probes/plant.ts';
import { packageFiles } from '../../runtime/export/package-files.ts';
import { createContext } from '../../runtime/index.ts';
import { filler, probe, toolTurns } from '../../test/support/conversations.ts';
import { play, sessionOf } from '../../test/support/harness.ts';
import { project } from '../../test/support/project.ts';
import { assistant, call, result, system, user } from '../../test/support/vendor-fixtures.ts';
import { loadPresetOrControl } from './controls.ts';

describe('as_recorded', () => {
  const messages = [system('Be exact.'), ...toolTurns(3, { resultTokens: 200 })];
  const summary = user('We looked at part 0.');
  const compaction = { kind: 'compaction', before: 5, summary: 'We looked at part 0.' };
  const recording = (...edits) => ({
    messages,
    probes: [probe('p', 'What next?', ['unsaid'])],
    recorded: { compactions: edits.length, edits },
  });

  it('is the full history where the client made no edit, and overflows as that does', async () => {
    const { record, cells } = await play('as_recorded', recording());
    expect([record.fired, cells.p.sent.slice(0, -1)]).toEqual([false, messages]);
    expect((await play('as_recorded', recording(), { window: 300 })).record.status).toBe(
      'overflow',
    );
  });

  it("sends what the latest edit left, and pays for the client's summary", async () => {
    const blank = result('c1', '[cleared]');
    const { record, cells } = await play(
      'as_recorded',
      recording(
        { ...compaction, sent: [[0, 0], summary] },
        { kind: 'clearing', before: 9, sent: [[0, 0], summary, [5, 6], blank, [8, 8]] },
      ),
    );
    expect(cells.p.sent.slice(0, -1)).toEqual(
      [messages[0], summary, ...messages.slice(5)].with(4, blank),
    );
    expect([record.rewrites, record.warnings]).toEqual([2, []]);
    expect(record.trace.calls.map(({ purpose }) => purpose).join()).toBe(
      'agent,agent,summary,agent,agent,agent,agent',
    );
  });

  it('shows a probe no edit that came after it', async () => {
    const probes = [probe('p', 'What next?', ['unsaid'], { after: 3 })];
    const { cells } = await play('as_recorded', { ...recording(compaction), probes });
    expect(cells.p.sent.slice(0, -1)).toEqual(messages.slice(0, 4));
  });

  it('keeps planted facts where they are, and says what it cannot know', async () => {
    const planted = plantFacts(sessionOf(recording(compaction)), { count: 3 });
    const { record, cells } = await play('as_recorded', planted);
    expect(cells['planted-3'].sent.slice(0, -1)).toEqual([
      messages[0],
      summary,
      ...planted.messages.slice(5),
    ]);
    expect(record.warnings.join()).toMatch(/is an estimate.*planted after/);
  });
});

describe('oracle', () => {
  /** Reads a large file of `count` settings, works on other things, and then edits each setting. */
  function editing(count) {
    const lines = Array.from(
      { length: count },
      (_, at) => `the setting number ${at} of this service is quite wrong`,
    );
    const edits = lines.flatMap((line, at) => [
      assistant(null, call(`e${at}`, 'edit', JSON.stringify({ line }))),
      result(`e${at}`, 'Done.'),
    ]);
    const file = [filler(2000), ...lines, filler(2000, 1)].join('\n');
    const start = [system('Be exact.'), user('Fix it.'), assistant(null, call('r'))];
    return {
      messages: [...start, result('r', file), ...toolTurns(8), user('Go on.'), ...edits],
      probes: [probe('p', 'What next?', ['unsaid'], { after: 2 + 1 })],
    };
  }

  it.each([
    ['keeps needed lines out of a result that is too large', 5],
    ['serves every call even where the needs together exceed the window', 120],
  ])('%s', async (_, count) => {
    const run = { window: 1000 };
    const plain = await play('recency', editing(count), run);
    const { record, cells } = await play('oracle', editing(count), run);
    expect(servedCalls(plain.record.needs)).toEqual([]);
    expect([record.status, cells.p.status]).toEqual(['ok', 'ok']);
    expect(servedCalls(record.needs)).toHaveLength(count);
  });

  it('is recency where nothing is needed', async () => {
    const session = { messages: [system('Be exact.'), ...toolTurns(12)] };
    const traceOf = async (name) => (await play(name, session, { window: 1500 })).record.trace;
    expect(await traceOf('oracle')).toEqual(await traceOf('recency'));
  });
});

describe.each(['as_recorded', 'oracle'])('%s', (name) => {
  const refusal = `${name} is a control`;

  it('is named by a label or by `preset`', async () => {
    expect(await loadPresetOrControl({}, { label: name })).toMatchObject({ name, builtIn: name });
    expect(await loadPresetOrControl({ preset: name }, { label: 'mine' })).toMatchObject({
      name: 'mine',
      builtIn: name,
    });
    const other = await loadPresetOrControl({ strategies: ['recency'] }, { label: name });
    expect(other.builtIn).toBeUndefined();
  });

  it('cannot be shipped, be a step, run live or take unknown settings', async () => {
    const { dir } = project({ 'p.yaml': `version: 1\nstrategies:\n  - ${name}\n` });
    expect(() => createContext(name)).toThrow(refusal);
    await expect(packageFiles(name)).rejects.toThrow(refusal);
    await expect(loadPresetOrControl({ preset: 'p.yaml' }, { baseDir: dir })).rejects.toThrow(
      new RegExp(`p.yaml:3.*${refusal}`),
    );
    await expect(loadPresetOrControl({ preset: name }, { mode: 'live' })).rejects.toThrow('live');
    await expect(loadPresetOrControl({ preset: name, settings: { a: 1 } })).rejects.toThrow(name);
  });
});
