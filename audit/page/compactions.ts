import { percent, whole } from '../../reports/format.ts';
import {
  html,
  type Markup,
  meter,
  type Part,
  prose,
  soft,
} from '../../reports/render/html/markup.ts';
import type { Audit, Compaction, Sweep } from '../audit.ts';
import { clipped, counted, listed, money } from './cells.ts';
import type { ShownSessions } from './sessions.ts';

const known = (count: number | null): string => (count === null ? 'unknown' : whole(count));
const keptText = (count: Compaction['values']): string =>
  !count
    ? 'unknown'
    : count.of === 0
      ? 'none to keep'
      : `${whole(count.kept)} of ${whole(count.of)}`;
const missed = ({ values, instructions }: Compaction): number =>
  [values, instructions].reduce((total, count) => total + (count ? count.of - count.kept : 0), 0);

function keptInAll(all: Compaction[], kind: 'values' | 'instructions', what: string): Part {
  const of = all.reduce((total, one) => total + (one[kind]?.of ?? 0), 0);
  const kept = all.reduce((total, one) => total + (one[kind]?.kept ?? 0), 0);
  return (
    of > 0 &&
    html` They kept <b>${percent(kept / of)}</b> of ${what} (${whole(kept)} of ${whole(of)}).`
  );
}

export function compactions(audit: Audit, sessions: ShownSessions): Markup | false {
  const all = audit.sessions
    .flatMap(({ id, compactions }) => compactions.map((one) => ({ ...one, session: id })))
    .sort((a, b) => missed(b) - missed(a));
  if (all.length === 0) return false;
  const unread = all.filter(({ values }) => !values).length;
  const rows = listed(
    all,
    { label: 'Compactions', limit: 25 },
    {
      Session: ({ session, after_call }) =>
        html`${sessions.link(session)}<br><span class="soft">after call ${after_call}</span>`,
      '>values kept': ({ values }) => keptText(values),
      '>instructions kept': ({ instructions }) => keptText(instructions),
      '>context, in tokens': (one) =>
        html`${known(one.tokens_before)} → ${known(one.tokens_after)}<br><span class="soft">summary ${known(one.summary_tokens)}</span>`,
      '>cost': (one) =>
        `${one.cost_is_estimate && one.cost_usd !== null ? '≈ ' : ''}${money(one.cost_usd)}`,
      '>read again': ({ read_again: { calls, tokens, cost_usd } }) =>
        calls === 0
          ? 'nothing'
          : html`${counted(tokens, 'token')}<br><span class="soft">${counted(calls, 'call')}, ${cost_usd === null ? 'unpriced' : money(cost_usd)}</span>`,
      ...(all.some(({ lost }) => lost?.length) && {
        'left out, for example': ({ lost = [] }) =>
          prose(
            lost.slice(0, 3).map((text) => html`<code class="lost">${clipped(text, 100)}</code> `),
          ),
      }),
    },
  );
  return html`<p>The logs hold ${counted(all.length, 'compaction')}.${keptInAll(all, 'values', 'the earlier values that later calls used')}${keptInAll(all, 'instructions', 'your standing instructions')}${unread > 0 && ` What ${whole(unread)} of them kept is unknown.`}</p>
${soft('Those that left out most come first. An agent may read a file again without a compaction too, so not all of that is its doing.')}${rows}
${soft(all.some((one) => one.cost_is_estimate) && '≈ The log lacks the call that wrote the summary, so its cost is modelled. That part is not in the total.')}`;
}

function sweep({ client, recorded_threshold, needy_calls, rows }: Sweep): Markup {
  const top = Math.max(...rows.map(({ cost_usd }) => cost_usd));
  const recorded =
    recorded_threshold === null
      ? 'These logs hold no compaction.'
      : `These logs were compacted at about ${whole(recorded_threshold)} tokens.`;
  return html`<h3>${client}</h3>${soft(`${recorded} ${counted(needy_calls, 'call')} reused older text.`)}${listed(
    rows,
    { label: `Thresholds for ${client}`, limit: 25 },
    {
      'Compact at': ({ threshold }) => whole(threshold),
      '>cost': ({ cost_usd }) =>
        cost_usd > 0 ? html`${money(cost_usd)}${meter(cost_usd / top)}` : 'unpriced',
      '>served': ({ served_calls }) =>
        needy_calls > 0
          ? html`${percent(served_calls / needy_calls)}${meter(served_calls / needy_calls)}`
          : 'unknown',
      '>compactions': (row) => whole(row.compactions),
    },
  )}`;
}

export function sweeps(audit: Audit): Markup | false {
  const filled = audit.sweeps.filter(({ rows }) => rows.length > 0);
  return filled.length > 0 && html`${filled.map(sweep)}`;
}
