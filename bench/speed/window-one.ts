// Takes a session through one kind of work, cold, and prints the CPU time.
import type { Session } from '../../core/dataset.ts';
import { priceTrace } from '../../core/pricing/ledger.ts';
import { loadSheets } from '../../core/pricing/price-file.ts';
import { countMessages, countText, O200K } from '../../core/tokens.ts';
import { reader } from '../../models/reader/reader.ts';
import { replay } from '../../providers/replay/replay.ts';
import { loadPreset } from '../../strategies/load-preset.ts';
import { cpuOf, readJson } from './measure.ts';

const KEPT = 20;

const [kind, file = ''] = process.argv.slice(2);
const session = readJson<Session>(file);

async function ours(): Promise<() => Promise<void>> {
  const preset = await loadPreset({ preset: 'sliding_window', settings: { messages: KEPT } });
  const sheets = loadSheets(['claude-sonnet-5-5'], '.');
  const run = { model: reader, mode: 'replay' as const, window: 1_000_000, scale: O200K };
  return async () => {
    const { record } = await replay({ run, preset, session, trial: 1 });
    if (record.status !== 'ok') throw new Error(record.fault);
    for (const sheet of sheets) priceTrace(record.trace, sheet);
  };
}

/** The same calls, trimmed to the mean size of our window. Our counter counts each message once. */
async function langchain(): Promise<() => Promise<void>> {
  const { trimMessages } = await import('@langchain/core/messages');
  const { asLangChain } = await import('../../strategies/peers/langchain-messages.ts');
  const { list } = asLangChain(session.messages);
  return async () => {
    const counts = new Map(
      list.map(({ id }, index) => [id, countMessages(session.messages.slice(index, index + 1))]),
    );
    const tokenCounter = (part: typeof list): number =>
      part.reduce((sum, { id }) => sum + (counts.get(id) as number), 0);
    const maxTokens = (tokenCounter(list) / list.length) * KEPT;
    for (const [index, { type }] of list.entries()) {
      if (type === 'ai')
        await trimMessages(list.slice(0, index), { maxTokens, tokenCounter, includeSystem: true });
    }
  };
}

const count = (): number => countMessages(session.messages);
const work = kind === 'count' ? count : await (kind === 'ours' ? ours() : langchain());
countText('This loads the tables.');
console.log(await cpuOf(work));
