import { hash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { lostBy } from '../../../assertions/score.ts';
import { findMentions } from '../../../core/matching/mentions.ts';
import { type Message, textOf } from '../../../core/message.ts';
import { gated } from '../../gate/baseline.ts';
import { type Cell, isScored, type SavedRun } from '../../saved-run.ts';
import { groups } from '../../stats/rate.ts';
import { html, type Markup, table } from './markup.ts';

const AROUND_CHARS = 200;

/** The text before, in and after the first mention, so that the page can mark it. */
function excerpt(text: string, values: readonly string[]): string[] {
  const [span = { start: 0, end: 0 }] = values.flatMap((value) => findMentions(text, value));
  const from = Math.max(0, span.start - AROUND_CHARS);
  const to = span.end + AROUND_CHARS;
  return [
    (from > 0 ? '…' : '') + text.slice(from, span.start),
    text.slice(span.start, span.end),
    text.slice(span.end, to) + (to < text.length ? '…' : ''),
  ];
}

/** All that the page shows of a cell, gzipped. Each message is stored once, however many requests hold it. */
export function explorerData({ cells, conversations }: SavedRun): string {
  // As bytes and by digest, since the texts joined as one string would take several times their size.
  const texts: Buffer[] = [];
  const byDigest = new Map<string, number>();
  const ids = new WeakMap<Message, number>();
  const idOf = (message: Message): number => {
    let id = ids.get(message);
    if (id === undefined) {
      const text = JSON.stringify(`${message.role}\n${textOf(message)}`);
      const digest = hash('sha256', text, 'base64');
      id =
        byDigest.get(digest) ?? texts.push(Buffer.from(texts.length > 0 ? `,${text}` : text)) - 1;
      byDigest.set(digest, id);
      ids.set(message, id);
    }
    return id;
  };
  const details = cells.map((cell) => {
    const { probe, preset, session, trial } = cell;
    const messages = conversations.get(session) ?? [];
    const at = (index: number): Message => messages[index] ?? { role: 'user', content: '' };
    return {
      title: `${preset} on ${session} / ${probe.id}${trial > 1 ? `, trial ${trial}` : ''}`,
      question: probe.question,
      expected: [
        ...probe.expect.map((spellings) => spellings.join(' / ')),
        ...(probe.sources ?? []),
      ].join('; '),
      planted: probe.evidence.slice(0, 5).map((index) => ({
        place: `message ${index} of ${probe.after + 1}, ${at(index).role}`,
        parts: excerpt(textOf(at(index)), probe.expect.flat()),
      })),
      cause:
        lostBy(cell, cell.score.recall) ||
        cell.fault ||
        (cell.kept ? 'The fact reached the model.' : ''),
      answer: cell.answer?.text ?? '',
      answeredBy: cell.byModel ? 'Answer' : 'The offline reader quoted',
      request: cell.request.map((item) => idOf(typeof item === 'number' ? at(item) : item)),
    };
  });
  const head = Buffer.from(`{"details":${JSON.stringify(details)},"messages":[`);
  const json = Buffer.concat([head, ...texts, Buffer.from(']}')]);
  return gzipSync(json, { level: 3 }).toString('base64');
}

function markOf(cell: Cell, { manifest }: SavedRun): [symbol: string, meaning: string] {
  if (cell.status !== 'ok') return ['!', cell.status];
  if (!isScored(cell) && !cell.probe.sources?.length) return ['·', 'open'];
  const value = gated(cell, manifest);
  return value === null ? ['?', 'unknown'] : value ? ['✓', 'pass'] : ['✗', 'miss'];
}

/** A row a probe, a column a preset, and a button a cell. */
export function probeGrid(run: SavedRun): Markup | undefined {
  const numbered = run.cells.map((cell, index) => ({ cell, index }));
  const presets = run.manifest.presets.map(({ name }) => name);
  const rows = groups(numbered, ({ cell }) => JSON.stringify([cell.session, cell.probe.id])).map(
    (own) => {
      const { session, probe } = own[0].cell;
      const buttons = presets.map((name) =>
        own
          .filter(({ cell }) => cell.preset === name)
          .map(({ cell, index }) => {
            const [symbol, meaning] = markOf(cell, run);
            return html`<button type="button" class="${meaning}" data-cell="${index}" aria-label="${meaning}">${symbol}</button>`;
          }),
      );
      return [probe.type === 'question' ? session : `${session} / ${probe.id}`, ...buttons];
    },
  );
  return table([['Probe', ...presets], ...rows], 'Every probe');
}
