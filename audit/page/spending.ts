import { percent, whole } from '../../reports/format.ts';
import { html, type Markup, meter, type Part } from '../../reports/render/html/markup.ts';
import type { Section } from '../../reports/render/html/shell.ts';
import { type Audit, PARTS, type Share } from '../audit.ts';
import {
  billed,
  card,
  clipped,
  costOf,
  counted,
  listed,
  money,
  tail,
  under,
  wrappable,
} from './cells.ts';
import type { ShownSessions } from './sessions.ts';

const PART_TEXTS = {
  cache_read: ['Cache reads', 'Each call reads the whole context again.'],
  new_input: ['New input', 'Prompts and tool results, when first sent.'],
  rewrite_after_pause: ['Rewrites after a pause', 'The cache had expired.'],
  rewrite_after_compaction: ['Rewrites after a compaction', 'The new context was not yet cached.'],
  other_rewrite: ['Other rewrites', 'Something else broke the cache.'],
  output: ['Output', 'Replies, tool calls and thinking.'],
} as const;

function sixParts({ parts, totals }: Audit): Markup {
  const bar = PARTS.map(
    (part, index) =>
      parts[part] > 0 &&
      html`<i class="part-${index}" style="flex:${((100 * parts[part]) / totals.cost_usd).toFixed(2)}"></i>`,
  );
  const rows = PARTS.map((part, index) => {
    const [name, meaning] = PART_TEXTS[part];
    return html`<li><i class="swatch part-${index}"></i>${name} <p><b>${money(parts[part])}</b> <span class="soft">${percent(parts[part] / totals.cost_usd)}</span></p>${under(meaning)}</li>`;
  });
  return html`<div class="card"><div class="stack">${bar}</div><ul class="parts">${rows}</ul></div>`;
}

const shareOf = (cost: number, { totals }: Audit): Part =>
  cost > 0 && html`${percent(cost / totals.cost_usd)}${meter(cost / totals.cost_usd)}`;

/** A folder goes by its own name, with where it lies under that. */
function nameOf({ name, totals }: Share, isFolder: boolean): Markup {
  const start = isFolder ? Math.max(0, name.search(/(?<=[\\/])[^\\/]+[\\/]?$/)) : 0;
  const unpriced = totals.unpriced_calls > 0 && `, ${whole(totals.unpriced_calls)} unpriced`;
  const place = start > 0 && html` in ${wrappable(tail(name.slice(0, start), 45))}`;
  return html`${tail(name.slice(start))}${under(html`${counted(totals.calls, 'call')}${unpriced}${place}`)}`;
}

const by = (kind: string, shares: Share[], audit: Audit): Markup | false =>
  card(
    `By ${kind.toLowerCase()}`,
    listed(
      shares,
      { label: `Cost by ${kind.toLowerCase()}` },
      {
        [kind]: (share) => nameOf(share, kind === 'Project'),
        '>Cost': ({ totals }) => (totals.cost_usd > 0 ? money(totals.cost_usd) : costOf(totals)),
        '>Share': ({ totals }) => shareOf(totals.cost_usd, audit),
      },
    ),
  );

const tools = (audit: Audit): Markup | false =>
  card(
    'By tool',
    listed(
      audit.tools,
      { label: 'Cost by tool' },
      {
        Tool: ({ tool, results, tokens }) =>
          html`${clipped(tool, 80)}${under(`${counted(results, 'result')}, ${counted(tokens, 'token')}`)}`,
        '>Cost': ({ cost_usd }) => billed(cost_usd),
        '>Share': ({ cost_usd }) => shareOf(cost_usd, audit),
      },
    ),
    'Estimated: a result is paid for when first sent, and by every later call until a compaction.',
  );

const placeOf = (
  { session, call, tokens }: { session?: string; call?: number; tokens: number },
  sessions: ShownSessions,
): Markup =>
  under(
    html`${counted(tokens, 'token')}${call !== undefined && ` at call ${whole(call)}`}${session !== undefined && html` of ${sessions.link(session)}`}`,
  );

const results = (audit: Audit, sessions: ShownSessions): Markup | false =>
  card(
    'Costliest single results',
    listed(
      audit.results,
      { label: 'Single results' },
      {
        Result: (one) =>
          html`${clipped(one.tool, 80)} ${one.text && html`<code>${wrappable(clipped(one.text))}</code>`}${placeOf(one, sessions)}`,
        '>Cost': ({ cost_usd }) => billed(cost_usd),
      },
    ),
    'Estimated: what each tool result cost, over all the calls that carried it.',
  );

const breaks = (audit: Audit, sessions: ShownSessions): Markup | false =>
  card(
    'Costliest cache breaks',
    listed(
      audit.breaks,
      { label: 'Cache breaks' },
      {
        'Likely cause': (one) => html`${one.cause}${placeOf(one, sessions)}`,
        '>Cost': ({ cost_usd }) => billed(cost_usd),
      },
    ),
    'Calls that paid to send again what had been sent before.',
  );

export function spending(audit: Audit, sessions: ShownSessions): Section | undefined {
  const { parts, totals } = audit;
  if (totals.calls === 0) return undefined;
  const largest = PARTS.reduce((a, b) => (parts[b] > parts[a] ? b : a));
  const isPriced = totals.cost_usd > 0;
  return {
    title: 'Where the money went',
    gist:
      isPriced &&
      html`<b>${percent(parts[largest] / totals.cost_usd)}</b> on ${PART_TEXTS[largest][0].toLowerCase()}`,
    content: html`${isPriced && sixParts(audit)}<div class="cards fitted">${[
      by('Project', audit.by_project, audit),
      tools(audit),
      by('Model', audit.by_model, audit),
      by('Agent', audit.by_agent, audit),
      results(audit, sessions),
      breaks(audit, sessions),
    ]}</div>`,
  };
}
