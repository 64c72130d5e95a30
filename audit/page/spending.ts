import { percent, whole } from '../../reports/format.ts';
import {
  html,
  type Markup,
  meter,
  type Part,
  prose,
  soft,
} from '../../reports/render/html/markup.ts';
import { type Audit, PARTS, type Share } from '../audit.ts';
import { billed, clipped, costOf, listed, money, tail } from './cells.ts';
import type { ShownSessions } from './sessions.ts';

const PART_TEXTS = {
  cache_read: ['Cache reads', 'Each call reads the whole context again.'],
  new_input: ['New input', 'Prompts and tool results, when first sent.'],
  rewrite_after_pause: [
    'Rewrites after a pause',
    'The cache had expired, so the context was written again.',
  ],
  rewrite_after_compaction: [
    'Rewrites after a compaction',
    'The summary and what was kept, written anew.',
  ],
  other_rewrite: ['Other rewrites', 'Something else broke the cache.'],
  output: ['Output', 'Replies, tool calls and thinking.'],
};

export function sixParts({ parts, totals }: Audit): Markup | false {
  if (totals.cost_usd === 0) return false;
  const rows = PARTS.map((part) => {
    const [name, meaning] = PART_TEXTS[part];
    const share = parts[part] / totals.cost_usd;
    return html`<li><b>${name}</b><span class="amount"><b>${money(parts[part])}</b> <span class="soft">${percent(share)}</span></span>${meter(share)}<span class="soft">${meaning}</span></li>`;
  });
  return html`<ul class="parts">${rows}</ul>`;
}

const shareOf = (cost: number, { totals }: Audit): Part =>
  cost > 0 && html`${percent(cost / totals.cost_usd)}${meter(cost / totals.cost_usd)}`;

const titled = (
  title: string,
  content: Markup | false,
  note: string | false = false,
): Markup | false => content && html`<h3>${title}</h3>${soft(note)}${content}`;

export function breakdowns(audit: Audit): Markup | false {
  const by = (kind: string, shares: Share[]): Markup | false =>
    titled(
      `By ${kind.toLowerCase()}`,
      listed(
        shares,
        { label: `Cost by ${kind.toLowerCase()}` },
        {
          [kind]: ({ name }) => tail(name),
          '>cost': ({ totals }) => costOf(totals),
          '>share': ({ totals }) => shareOf(totals.cost_usd, audit),
          '>calls': ({ totals }) => whole(totals.calls),
          '>uncached input': ({ totals }) => whole(totals.input_tokens),
          '>cache writes': ({ totals }) => whole(totals.cache_write_tokens),
          '>cache reads': ({ totals }) => whole(totals.cache_read_tokens),
          '>output': ({ totals }) => whole(totals.output_tokens),
        },
      ),
    );
  return (
    audit.totals.calls > 0 &&
    html`${by('Project', audit.by_project)}${by('Model', audit.by_model)}${by('Agent', audit.by_agent)}`
  );
}

export function costlyResults(audit: Audit, sessions: ShownSessions): Markup | false {
  const tools = listed(
    audit.tools,
    { label: 'Cost by tool' },
    {
      Tool: ({ tool }) => clipped(tool, 80),
      '>cost': ({ cost_usd }) => billed(cost_usd),
      '>share': ({ cost_usd }) => shareOf(cost_usd, audit),
      '>results': ({ results }) => whole(results),
      '>tokens': ({ tokens }) => whole(tokens),
    },
  );
  const results = listed(
    audit.results,
    { label: 'Single results' },
    {
      Tool: ({ tool }) => clipped(tool, 80),
      '>cost': ({ cost_usd }) => billed(cost_usd),
      '>tokens': ({ tokens }) => whole(tokens),
      session: ({ session }) => session !== undefined && sessions.link(session),
      '>call': ({ call }) => call,
      ...(audit.results.some(({ text }) => text) && {
        input: ({ text = '' }) => prose(html`<code>${clipped(text)}</code>`),
      }),
    },
  );
  return (
    (tools || results) && html`${titled('By tool', tools)}${titled('Single results', results)}`
  );
}

export const cacheBreaks = ({ breaks }: Audit, sessions: ShownSessions): Markup | false =>
  listed(
    breaks,
    { label: 'Cache breaks' },
    {
      Session: ({ session }) => sessions.link(session),
      '>cost': ({ cost_usd }) => billed(cost_usd),
      'likely cause': ({ cause }) => prose(cause),
      '>call': ({ call }) => call,
      '>tokens': ({ tokens }) => whole(tokens),
    },
  );
