import { dollars, whole } from '../../reports/format.ts';
import { html, type Markup, type Part, soft, table } from '../../reports/render/html/markup.ts';
import type { Totals } from '../audit.ts';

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

/** A call without a price is never shown as free. */
export function costOf({ calls, cost_usd, unpriced_calls }: Totals): string {
  if (unpriced_calls === 0) return money(cost_usd);
  return unpriced_calls === calls
    ? 'unpriced'
    : `${money(cost_usd)} + ${whole(unpriced_calls)} unpriced`;
}

/** For tokens that were billed, where no dollars can only mean no price. */
export const billed = (amount: number): string => (amount > 0 ? money(amount) : 'unpriced');

export const clipped = (text: string, length = 160): string =>
  text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;

/** Keeps the end, which tells paths apart. */
export const tail = (text: string, length = 60): string =>
  text.length > length ? `…${text.slice(1 - length).toWellFormed()}` : text;

/** The first items as a table, and a count of the rest. A column whose title starts with `>` holds figures. */
export function listed<Item>(
  items: readonly Item[],
  { label, limit = 10 }: { label: string; limit?: number },
  columns: Record<string, (item: Item) => Part>,
): Markup | false {
  const titles = Object.keys(columns);
  const rows = items
    .slice(0, limit)
    .map((item) => Object.values(columns).map((cell) => cell(item)));
  const figures = titles.flatMap((title, index) => (title.startsWith('>') ? [index] : []));
  const header = titles.map((title) => title.replace(/^>/, ''));
  return (
    rows.length > 0 &&
    html`${table([header, ...rows], label, { figures })}${soft(items.length > limit && `${whole(items.length - limit)} more in audit.json.`)}`
  );
}
