import { percent, whole } from '../../reports/format.ts';
import { html, type Markup, type Part, soft } from '../../reports/render/html/markup.ts';
import type { Section } from '../../reports/render/html/shell.ts';
import type { Audit, Compaction } from '../audit.ts';
import { clipped, counted, folded, money } from './cells.ts';
import type { ShownSessions } from './sessions.ts';

const MAX_EXAMPLES = 4;

type Kept = Compaction['values'];

const known = (count: number | null): string => (count === null ? 'unknown' : whole(count));
const keptText = (count: Kept): string =>
  !count
    ? 'unknown'
    : count.of === 0
      ? 'none to keep'
      : `${whole(count.kept)} of ${whole(count.of)}`;
const missed = ({ values, instructions }: Compaction): number =>
  [values, instructions].reduce((total, count) => total + (count ? count.of - count.kept : 0), 0);

function inAll(counts: Kept[]): Kept {
  const of = counts.reduce((total, count) => total + (count?.of ?? 0), 0);
  const kept = counts.reduce((total, count) => total + (count?.kept ?? 0), 0);
  return of > 0 ? { of, kept } : null;
}

const keptSentence = (count: Kept, what: string): Part =>
  count &&
  html` They kept <b>${percent(count.kept / count.of)}</b> of ${what} (${keptText(count)}).`;

function described(one: Compaction, session: Part): Markup {
  const { calls, tokens, cost_usd } = one.read_again;
  const facts = {
    Context: `${known(one.tokens_before)} → ${known(one.tokens_after)} tokens`,
    Summary: one.summary_tokens === null ? 'unknown' : counted(one.summary_tokens, 'token'),
    'Values kept': keptText(one.values),
    'Instructions kept': keptText(one.instructions),
    'Read again':
      calls === 0
        ? 'nothing'
        : `${counted(tokens, 'token')} in ${counted(calls, 'call')}, ${cost_usd === null ? 'unpriced' : money(cost_usd)}`,
  };
  const lost = (one.lost ?? [])
    .slice(0, MAX_EXAMPLES)
    .map((text) => html` <code class="lost">${clipped(text, 140)}</code>`);
  return html`<div class="card"><h3 class="split"><span>${session}, after call ${whole(one.after_call)}</span> <span>${one.cost_usd === null ? 'cost unknown' : `${one.cost_is_estimate ? '≈ ' : ''}${money(one.cost_usd)}`}</span></h3><dl>${Object.entries(facts).map(([name, fact]) => html`<dt>${name}</dt><dd>${fact}</dd>`)}</dl>${lost.length > 0 && html`<p><small>Left out, for example:</small>${lost}</p>`}</div>`;
}

export function compactions(audit: Audit, sessions: ShownSessions): Section | undefined {
  if (audit.sessions.length === 0) return undefined;
  const title = 'What compaction lost';
  const all = audit.sessions
    .flatMap(({ id, compactions }) => compactions.map((one) => ({ ...one, session: id })))
    .sort((a, b) => missed(b) - missed(a));
  if (all.length === 0)
    return {
      title,
      gist: html`<b>Nothing</b> was compacted`,
      content: html`<p>These logs hold no compaction.</p>`,
    };
  const values = inAll(all.map((one) => one.values));
  const instructions = inAll(all.map((one) => one.instructions));
  const unread = all.filter((one) => !one.values).length;
  const cards = folded(
    all,
    { shown: 4, limit: 50 },
    (some) =>
      html`<div class="cards">${some.map((one) => described(one, sessions.link(one.session)))}</div>`,
  );
  return {
    title,
    gist: values
      ? html`<b>${percent(1 - values.kept / values.of)}</b> of the values that were used later`
      : html`<b>${unread > 0 ? 'Unknown' : 'No value'}</b> in ${counted(all.length, 'compaction')}`,
    content: html`<p>The logs hold ${counted(all.length, 'compaction')}.${keptSentence(values, 'the earlier values, such as paths and names, that later calls used')}${keptSentence(instructions, 'your standing instructions')}${unread > 0 && ` For ${whole(unread)} the log has no summary that can be read, so what was kept is unknown.`}</p>
${soft('Those that left out most come first. An agent may read a file again without a compaction too, so not all of that is its doing.')}${soft(all.some((one) => one.cost_is_estimate) && '≈ marks a cost that is partly modelled, since the log lacks the call that wrote the summary. That part is not in the total.')}${cards}`,
  };
}
