import { dollars, whole } from '../../reports/format.ts';
import { html, type Markup, type Part, soft, table } from '../../reports/render/html/markup.ts';
import type { Audit, Totals } from '../audit.ts';

export const counted = (count: number, noun: string): string =>
  `${whole(count)} ${noun}${count === 1 ? '' : 's'}`;

export const money = (amount: number | null): string =>
  amount === null
    ? 'unknown'
    : amount > 0 && amount < 0.01
      ? '<$0.01'
      : amount < 0.01 || amount >= 1
        ? dollars(amount)
        : `$${amount.toFixed(2)}`;

/** For a modelled amount, whose cents mean little. */
export const roughly = (amount: number): string =>
  amount >= 10 ? `$${whole(amount)}` : money(amount);

/** A call without a price is never shown as free. */
export function costOf({ calls, cost_usd, unpriced_calls }: Totals): string {
  if (unpriced_calls === 0) return money(cost_usd);
  return unpriced_calls === calls
    ? 'unpriced'
    : `${money(cost_usd)} + ${whole(unpriced_calls)} unpriced`;
}

/** A smaller share of the total is not worth a warning. */
const LEAST_SHORTFALL = 0.01;

/** What the logs themselves failed to record. */
export function shortfalls({
  short_output: short,
  replies_without_usage: unbilled,
  totals,
}: Audit): string[] {
  return [
    short.cost_usd > LEAST_SHORTFALL * totals.cost_usd &&
      `The logs record too little output for the text of ${counted(short.calls, 'call')}. The total lacks about ${roughly(short.cost_usd)} for that text, and more for any thinking.`,
    totals.calls > 0 &&
      unbilled > LEAST_SHORTFALL * totals.calls &&
      `The logs record no usage for ${whole(unbilled)} of the replies, so no total holds them.`,
  ].filter((text) => text !== false);
}

/** Whether the logs' calls are likely to have cost more than the total. */
export const isLowerBound = (audit: Audit): boolean =>
  audit.totals.unpriced_calls > 0 || audit.incomplete_files > 0 || shortfalls(audit).length > 0;

/** For tokens that were billed, where no dollars can only mean no price. */
export const billed = (amount: number): string => (amount > 0 ? money(amount) : 'unpriced');

export const clipped = (text: string, length = 160): string =>
  text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;

/** Keeps the end, which tells paths apart. */
export const tail = (text: string, length = 60): string =>
  text.length > length ? `…${text.slice(1 - length).toWellFormed()}` : text;

/** Lets a long path wrap at its slashes. */
export const wrappable = (text: string): Markup =>
  html`${text.split(/(?<=[\\/])/).map((part, index) => html`${index > 0 && html`<wbr>`}${part}`)}`;

/** A second line, under a name. */
export const under = (text: Part): Markup => html`${text && html` <small>${text}</small>`}`;

export const card = (title: string, content: Markup | false, note: Part = false): Markup | false =>
  content && html`<div class="card"><h3>${title}</h3>${soft(note)}${content}</div>`;

/** The first items, the next ones behind a click, and a count of the rest. */
export function folded<Item>(
  items: readonly Item[],
  { shown, limit }: { shown: number; limit: number },
  draw: (some: readonly Item[], isRest: boolean) => Part,
): Markup | false {
  const more = items.slice(shown, limit);
  const rest = soft(items.length > limit && `${whole(items.length - limit)} more in audit.json.`);
  return (
    items.length > 0 &&
    html`${draw(items.slice(0, shown), false)}${more.length > 0 ? html`<details><summary>${whole(more.length)} more</summary>${draw(more, true)}${rest}</details>` : rest}`
  );
}

/** A table of the items. A column whose title starts with `>` holds figures. */
export function listed<Item>(
  items: readonly Item[],
  { label, shown = 5, limit = 25 }: { label: string; shown?: number; limit?: number },
  columns: Record<string, (item: Item) => Part>,
): Markup | false {
  const titles = Object.keys(columns);
  const figures = titles.flatMap((title, index) => (title.startsWith('>') ? [index] : []));
  const header = titles.map((title) => title.replace(/^>/, ''));
  const row = (item: Item): Part[] => Object.values(columns).map((cell) => cell(item));
  return folded(items, { shown, limit }, (some, isRest) =>
    table([header, ...some.map(row)], isRest ? `${label}, continued` : label, { figures }),
  );
}
