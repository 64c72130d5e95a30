import { counted } from '../core/counted.ts';
import { someOf } from '../datasets/values.ts';
import { percent, whole, wrap } from '../reports/format.ts';
import { type Audit, type Compaction, PARTS, type Parts, type Share } from './audit.ts';
import {
  billed,
  clipped,
  costOf,
  isLowerBound,
  money,
  roughly,
  shortfalls,
  tail,
} from './page/cells.ts';

const WIDTH = 100;
const LISTED = 3;
const BAR = 30;

const PART_NAMES: Record<keyof Parts, string> = {
  cache_read: 'Reading the cache',
  new_input: 'New input',
  rewrite_after_pause: 'Rewrites after a pause',
  rewrite_after_compaction: 'Rewrites after compaction',
  other_rewrite: 'Other rewrites',
  output: 'Output',
};

/** A log's text, with nothing that a terminal would act on. */
const plain = (text: string): string => text.replace(/[\p{C}\s]+/gu, ' ');
const paragraph = (text: string): string => wrap(plain(text), { width: WIDTH });
const row = (text: string): string => `  ${clipped(plain(text), WIDTH - 2)}`;
const titled = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? ['', title, ...lines] : [];

function opening(audit: Audit): string[] {
  const { totals, sessions, since, unpriced_models } = audit;
  const agents = sessions.filter(({ parent }) => parent !== null).length;
  const where = `${counted(sessions.length - agents, 'session')}${agents > 0 ? ` and ${counted(agents, 'sub-agent')}` : ''}`;
  const { calls, unpriced_calls: unpriced } = totals;
  if (calls === 0)
    return [
      since
        ? `No call is recorded since ${since}.`
        : `No usage is recorded in ${where}, so the cost is unknown.`,
    ];
  const cost =
    unpriced === calls
      ? 'An unknown cost'
      : `${isLowerBound(audit) ? 'At least ' : ''}${money(totals.cost_usd)}`;
  const models = someOf(
    unpriced_models.map((name) => clipped(name, 60)),
    LISTED,
  );
  return [
    `${cost} for ${counted(calls, 'call')} in ${where}${since ? ` since ${since}` : ''}.`,
    ...(unpriced < calls
      ? ['These are list prices. On a subscription they are not your bill.']
      : []),
    ...(unpriced > 0
      ? [
          `Unpriced, and not free: ${counted(unpriced, 'call')} of ${models}. No dollar figure holds them.`,
        ]
      : []),
  ];
}

function sixParts({ parts, totals }: Audit): string[] {
  if (totals.cost_usd === 0) return [];
  return PARTS.map((part) => {
    const share = parts[part] / totals.cost_usd;
    const figures = `${money(parts[part]).padStart(9)} ${percent(share).padStart(4)}`;
    return `  ${PART_NAMES[part].padEnd(26)}${figures}  ${'█'.repeat(Math.round(share * BAR))}`.trimEnd();
  });
}

/** As many as fit on one line, and a count of the rest. */
function line(label: string, items: string[]): string[] {
  if (items.length === 0) return [];
  const of = (most: number): string => `  ${label.padEnd(9)}${someOf(items.map(plain), most)}`;
  return [of([4, 3, 2].find((most) => of(most).length <= WIDTH) ?? 1)];
}

function shares({ by_project, by_model, by_agent, tools }: Audit): string[] {
  const named = (list: Share[], short = (name: string) => name): string[] =>
    list.map(({ name, totals }) => `${tail(short(name), 36)} ${costOf(totals)}`);
  const end = (path: string, depth: number): string =>
    path.split(/[\\/]/).filter(Boolean).slice(-depth).join('/');
  const folder = (path: string): string => {
    const depth = [1, 2, 3].find((depth) =>
      by_project.every(({ name }) => name === path || end(name, depth) !== end(path, depth)),
    );
    return (depth && end(path, depth)) || path;
  };
  return [
    ...line('Projects', named(by_project, folder)),
    ...line('Models', named(by_model)),
    ...line('Agents', by_agent.length > 1 ? named(by_agent) : []),
    ...line(
      'Tools',
      tools.map(({ tool, cost_usd }) => `${clipped(tool, 36)} ${billed(cost_usd)}`),
    ),
  ];
}

function costly(cost: number, tokens: number, what: string): string {
  const figures = `  ${billed(cost).padStart(8)} ${whole(tokens).padStart(9)} tokens`;
  return `${figures}  ${clipped(plain(what), WIDTH - figures.length - 2)}`;
}

function compactions({ sessions }: Audit): string[] {
  const all = sessions.flatMap((session) => session.compactions);
  if (all.length === 0) return [];
  const sum = (figure: (one: Compaction) => number | null | undefined): number =>
    all.reduce((total, one) => total + (figure(one) ?? 0), 0);
  const unknown = all.filter(({ cost_usd }) => cost_usd === null).length;
  const about = unknown > 0 ? 'at least ' : all.some((one) => one.cost_is_estimate) ? 'about ' : '';
  const cost =
    unknown === all.length ? 'an unknown amount' : about + money(sum((one) => one.cost_usd));
  const kept = (key: 'values' | 'instructions', what: string): string[] => {
    const of = sum((one) => one[key]?.of);
    return of > 0 ? [`${whole(sum((one) => one[key]?.kept))} of ${whole(of)} ${what}`] : [];
  };
  const held = [...kept('values', 'values used later'), ...kept('instructions', 'instructions')];
  const hidden = all.filter(({ summary_tokens }) => summary_tokens === null).length;
  const again = sum((one) => one.read_again.tokens);
  const text = [
    `${counted(all.length, 'compaction')} cost ${cost}.`,
    all.some((one) => one.cost_is_estimate) &&
      'Summary calls that the logs omit are not in the total.',
    held.length > 0 && `Kept: ${held.join(', and ')}.`,
    hidden > 0 && `The log does not show the summary of ${whole(hidden)}.`,
    again > 0 && `The agent then read ${whole(again)} tokens again.`,
  ];
  return ['', paragraph(text.filter(Boolean).join(' '))];
}

function changes({ advice, totals }: Audit): string[] {
  if (totals.cost_usd === 0) return [];
  if (advice.length === 0)
    return ['', 'No change that the audit tries saves more than its margin of error.'];
  const lines = advice
    .slice(0, LISTED)
    .flatMap(({ change, client, setting, saving_usd, range_usd, risks_quality }) => [
      row(
        `${roughly(saving_usd)} (${range_usd.map(roughly).join(' to ')}) in ${client}: ${change}`,
      ),
      ...(setting ? [`      ${plain(setting)}`] : []),
      ...(risks_quality
        ? ['      Quality is not measured: the work may be worse, or take more calls.']
        : []),
    ]);
  if (advice.length > LISTED) lines.push(`  ${advice.length - LISTED} more on the page.`);
  return titled(
    'What to change (modelled savings, which overlap; the page says what each gives up)',
    lines,
  );
}

/** The audit on one screen. */
export function screenOf(
  audit: Audit,
  { warnings, page }: { warnings: string[]; page: string },
): string {
  const results = audit.results
    .slice(0, LISTED)
    .map(({ cost_usd, tokens, tool, text = '' }) => costly(cost_usd, tokens, `${tool} ${text}`));
  const breaks = audit.breaks
    .slice(0, LISTED)
    .map(({ cost_usd, tokens, cause }) => costly(cost_usd, tokens, cause));
  return [
    ...opening(audit).map(paragraph),
    ...[...shortfalls(audit), ...warnings].map((warning) =>
      paragraph(`WARNING: ${clipped(warning, 2 * WIDTH - 30)}`),
    ),
    ...titled('Where the money went', [...sixParts(audit), ...shares(audit)]),
    ...titled('Results that cost most to carry (sizes are estimates)', results),
    ...titled('Costliest cache breaks, with the likely cause', breaks),
    ...compactions(audit),
    ...changes(audit),
    '',
    `The rest is in ${plain(page)}, with audit.json beside it.`,
    ...(audit.next
      ? ['To compare ways of managing the context on the costliest sessions:', `  ${audit.next}`]
      : []),
  ].join('\n');
}
