import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { historyFault } from '../../../core/validity.ts';
import { callsOf, linesOf, read, sentAfter } from '../../../test/fixtures/datasets/agent-logs.ts';

const DATA = process.env.CONTEXT_EVALS_TEST_DATA ?? '';
const LOGS = join(DATA, '../logs');

const filesOf = (folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.jsonl(\.gz)?$/.test(name))
    .map((name) => join(folder, name));

/** Checks every history, and that the main one has each call and each result of `logged`. */
function expectWhole(sessions, logged) {
  for (const session of sessions)
    for (const messages of [session.messages, ...sentAfter(session)])
      expect(historyFault(messages)).toBeUndefined();
  const { messages } = sessions[0];
  const blocks = logged.flatMap(({ content = [] }) => content);
  const calls = messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id));
  expect(calls.filter((id) => !id.startsWith('command_'))).toEqual(
    blocks.filter(({ type }) => ['tool_use', 'toolCall'].includes(type)).map(({ id }) => id),
  );
  const results = new Map(messages.map((one) => [one.tool_call_id, one.content]));
  const changed = [...logged, ...blocks].filter(({ tool_use_id, toolCallId, content }) => {
    const id = tool_use_id ?? toolCallId;
    if (!id) return false;
    return [content]
      .flat()
      .some((part) => !results.get(id).includes(part.text ?? (part.type ? '' : part)));
  });
  expect(changed).toEqual([]);
}

function readWhole(path) {
  const lines = linesOf(path);
  const logged = lines.flatMap(({ message }) => message ?? []);
  const { sessions } = read(...lines);
  expectWhole(sessions, logged);
  return { session: sessions[0], logged };
}

describe.skipIf(!DATA)('public sessions (need CONTEXT_EVALS_TEST_DATA)', () => {
  it('of Claude Code lose no call, result or usage', () => {
    for (const path of filesOf(join(DATA, 'claude-code'))) {
      const { session, logged } = readWhole(path);
      expect(callsOf(session)).toHaveLength(new Set(logged.flatMap(({ id }) => id ?? [])).size);
    }
  });

  it('of pi lose no call, result or usage', () => {
    const folders = [join(DATA, 'pi'), join(LOGS, 'pi')].filter(existsSync);
    for (const path of folders.flatMap(filesOf)) {
      const { session, logged } = readWhole(path);
      const prompts = logged.map(
        ({ usage }) => usage && usage.input + usage.cacheRead + usage.cacheWrite,
      );
      expect(
        callsOf(session)
          .map(({ usage }) => usage.input)
          .sort(),
      ).toEqual(prompts.filter(Boolean).sort());
    }
  });

  it.skipIf(!existsSync(LOGS))(
    'of Claude Code have the known totals and compactions',
    () => {
      const sources = readFileSync(join(LOGS, 'sources.tsv'), 'utf8');
      const totals = { calls: 0, input: 0, cacheWrite: 0, cacheRead: 0, output: 0 };
      for (const [, name, places] of sources.matchAll(
        /^(claude-code\S+).*compacted_after_call=(\S+)/gm,
      )) {
        const { session } = readWhole(join(LOGS, name));
        for (const { usage } of callsOf(session)) {
          totals.calls++;
          totals.input += usage.input - usage.cacheWrite - usage.cacheRead;
          for (const key of ['cacheWrite', 'cacheRead', 'output']) totals[key] += usage[key];
        }
        const { edits = [], otherCalls = [] } = session.recorded;
        const found = edits
          .filter(({ kind }) => kind === 'compaction')
          .map(
            ({ before }) =>
              session.messages.slice(0, before).filter(({ usage }) => usage).length +
              otherCalls.filter((call) => call.before <= before).length,
          );
        expect(found.join() || '-', name).toBe(places);
      }
      expect(totals).toEqual({
        calls: 4518,
        input: 80_029,
        cacheWrite: 18_127_995,
        cacheRead: 450_579_445,
        output: 352_357,
      });
    },
    60_000,
  );
});
