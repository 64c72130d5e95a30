import { join } from 'node:path';
import { whole } from '../../reports/format.ts';
import { html, type Markup, type Part, soft } from '../../reports/render/html/markup.ts';
import { wholePage } from '../../reports/render/html/shell.ts';
import type { Audit } from '../audit.ts';
import { clipped, counted, folded, isLowerBound, money, shortfalls } from './cells.ts';
import { changes } from './changes.ts';
import { compactions } from './compactions.ts';
import { ShownSessions } from './sessions.ts';
import { spending } from './spending.ts';

const MAX_MODELS = 10;

function headline(audit: Audit): Markup {
  const { calls, cost_usd, unpriced_calls } = audit.totals;
  if (calls === 0) return html`These logs record no usage`;
  if (unpriced_calls === calls) return html`The cost is unknown: no call has a price`;
  return html`${isLowerBound(audit) && 'At least '}<b>${money(cost_usd)}</b> at list prices`;
}

function periodOf({ sessions, since }: Audit): Part {
  const time = (text?: string): Markup => html`<span class="time">${text}</span>`;
  if (since) return html` since ${time(`${since.slice(0, 16).replace('T', ' ')} UTC`)}`;
  const days = sessions.flatMap(({ started_at }) => started_at?.slice(0, 10) ?? []).sort();
  const [first, last] = [days[0], days.at(-1)];
  if (first === last) return first && html`, started on ${time(first)}`;
  return html`, started between ${time(first)} and ${time(last)}`;
}

const alarm = (text: Markup): Markup => html`<div class="alarms" role="note"><p>${text}</p></div>`;

function opening(audit: Audit): Markup {
  const { totals, sessions, unpriced_models: models } = audit;
  const agents = sessions.filter(({ parent }) => parent !== null).length;
  const names = models.slice(0, MAX_MODELS).map((name) => clipped(name, 80));
  if (models.length > MAX_MODELS) names.push(`${whole(models.length - MAX_MODELS)} more`);
  return html`${soft('context-evals audit')}<h1>${headline(audit)}</h1>
<p>${counted(totals.calls, 'call')} in ${counted(sessions.length - agents, 'session')}${agents > 0 && ` and ${counted(agents, 'sub-agent')}`}${periodOf(audit)}.</p>${totals.cost_usd > 0 && html`<p>On a subscription, this is not your bill.</p>`}
${soft(totals.calls > 0 && `Recorded tokens: ${whole(totals.cache_read_tokens)} cache reads, ${whole(totals.cache_write_tokens)} cache writes, ${whole(totals.input_tokens)} other input and ${whole(totals.output_tokens)} output.`)}
${totals.unpriced_calls > 0 && alarm(html`<b>Unpriced: ${counted(totals.unpriced_calls, 'call')}.</b> No price is known${names.length > 0 && ` for ${names.join(', ')}`}. Such calls are not free, and every dollar figure here leaves them out.`)}
${shortfalls(audit).map((text) => alarm(html`<b>The total is too low.</b> ${text}`))}
${audit.incomplete_files > 0 && alarm(html`<b>${counted(audit.incomplete_files, 'file')} could not be read whole,</b> so the totals may be short. See the <a href="#notes">notes</a>.`)}`;
}

function footer({ notes }: Audit): Markup {
  const list = folded(notes, { shown: 3, limit: 50 }, (some) =>
    some.map((note) => soft(clipped(note, 600))),
  );
  return html`${list && html`<footer id="notes"><h2>Notes</h2>${list}</footer>`}`;
}

/** The audit as one page. Its size is bounded, however many sessions there are. */
export function auditPage(audit: Audit): string {
  const sessions = new ShownSessions(audit);
  return wholePage({
    title: 'context-evals audit',
    opening: opening(audit),
    sections: [
      spending(audit, sessions),
      changes(audit),
      compactions(audit, sessions),
      sessions.section(),
    ],
    closing: footer(audit),
    assets: [join(import.meta.dirname, 'audit.css')],
  });
}
