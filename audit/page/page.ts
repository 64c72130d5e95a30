import { join } from 'node:path';
import { percent, whole } from '../../reports/format.ts';
import { html, type Markup, soft } from '../../reports/render/html/markup.ts';
import { section, wholePage } from '../../reports/render/html/shell.ts';
import type { Advice, Audit } from '../audit.ts';
import { clipped, counted, money } from './cells.ts';
import { compactions, sweeps } from './compactions.ts';
import { ShownSessions } from './sessions.ts';
import { breakdowns, cacheBreaks, costlyResults, sixParts } from './spending.ts';

const MAX_NOTES = 20;
const MAX_MODELS = 10;

function headline({ calls, cost_usd, unpriced_calls }: Audit['totals']): string {
  if (calls === 0) return 'These logs record no usage';
  if (unpriced_calls === calls) return 'The cost is unknown: no call has a price';
  return `${unpriced_calls > 0 ? 'At least ' : ''}${money(cost_usd)} at list prices`;
}

function opening({ totals, sessions, since, unpriced_models: models }: Audit): Markup {
  const agents = sessions.filter(({ parent }) => parent !== null).length;
  const names = models.slice(0, MAX_MODELS).map((name) => clipped(name, 80));
  if (models.length > MAX_MODELS) names.push(`${whole(models.length - MAX_MODELS)} more`);
  return html`${soft('context-evals audit')}<h1>${headline(totals)}</h1>
<p>${counted(totals.calls, 'call')} in ${counted(sessions.length - agents, 'session')}${agents > 0 && ` and ${counted(agents, 'sub-agent')}`}${since && ` since ${since}`}, as the logs record them. On a subscription these are list prices, not your bill.</p>
${totals.unpriced_calls > 0 && html`<div class="alarms" role="note"><p><b>Unpriced: ${counted(totals.unpriced_calls, 'call')}.</b> No price is known${names.length > 0 && ` for ${names.join(', ')}`}. Such calls are not free, and every dollar figure here leaves them out.</p></div>`}`;
}

function change(advice: Advice, total: number): Markup {
  const [low, high] = advice.range_usd;
  return html`<li><h3>${advice.change}</h3><p><b class="saving">Saves about ${money(advice.saving_usd)}</b> <span class="soft">${money(low)} to ${money(high)}, in ${advice.client}${total > 0 && `; ${percent(advice.saving_usd / total)} of the total`}</span></p>${advice.setting && html`<pre>${advice.setting}</pre>`}${soft(advice.caveat)}</li>`;
}

function changes({ advice, totals, next }: Audit): Markup {
  const list =
    advice.length > 0
      ? html`${soft(`Each saving is modelled on these same logs${advice.length > 1 ? ', by itself: they overlap, so do not add them up' : ''}.`)}<ul class="advice">${advice.map((one) => change(one, totals.cost_usd))}</ul>`
      : html`<p>${totals.cost_usd > 0 ? 'No change that the audit tries saves more than its margin of error.' : 'There is no advice without priced calls.'}</p>`;
  return html`${list}${next && html`<p>To compare ways of managing the context on these logs:</p><pre>${next}</pre>`}`;
}

/** The audit as one page. Its size is bounded, however many sessions there are. */
export function auditPage(audit: Audit): string {
  const sessions = new ShownSessions(audit);
  const notes = audit.notes.slice(0, MAX_NOTES).map((note) => clipped(note, 600));
  if (audit.notes.length > MAX_NOTES)
    notes.push(`${whole(audit.notes.length - MAX_NOTES)} more in audit.json.`);
  return wholePage({
    title: 'context-evals audit',
    opening: opening(audit),
    sections: [
      section('Where the money went', sixParts(audit)),
      section('What to change', changes(audit)),
      section('Who spent it', breakdowns(audit), 'The last four columns are tokens.'),
      section(
        'Costly results',
        costlyResults(audit, sessions),
        'A result is written once, and read by every later call until a compaction. Sizes are estimates: the recorded growth of the context, shared out by characters.',
      ),
      section(
        'Cache breaks',
        cacheBreaks(audit, sessions),
        'The costliest calls that paid to send again what had been sent before.',
      ),
      section('What compaction lost', compactions(audit, sessions)),
      section(
        'When to compact',
        sweeps(audit),
        'The same calls, modelled as if compacted at each size of context, in tokens. A call that reused older text is served if all of that text would still be there.',
      ),
      section(
        'Timelines',
        sessions.timelines(),
        'The context of the costliest sessions, in tokens, each on its own scale. Its height is recorded, and its colours are estimated.',
      ),
      section('Sessions', sessions.table()),
      section('Notes', notes.length > 0 && html`${notes.map(soft)}`),
    ],
    assets: [join(import.meta.dirname, 'audit.css')],
  });
}
