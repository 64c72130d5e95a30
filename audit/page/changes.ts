import { percent, whole } from '../../reports/format.ts';
import { html, type Markup, meter, soft } from '../../reports/render/html/markup.ts';
import type { Section } from '../../reports/render/html/shell.ts';
import type { Advice, Audit, Sweep } from '../audit.ts';
import { card, counted, listed, roughly } from './cells.ts';

function change(advice: Advice, total: number): Markup | false {
  const [low, high] = advice.range_usd;
  const share = total > 0 && `, or ${percent(advice.saving_usd / total)} of the total`;
  return card(
    advice.change,
    html`<p><b class="saving">Saves about ${roughly(advice.saving_usd)}</b><span class="soft">${share}</span><small>Between ${roughly(low)} and ${roughly(high)}, in ${advice.client}.</small></p>${advice.setting && html`<pre>${advice.setting}</pre>`}${soft(advice.caveat)}`,
  );
}

function sweep({ client, recorded_threshold, needy_calls, rows }: Sweep): Markup | false {
  const top = Math.max(...rows.map(({ cost_usd }) => cost_usd));
  const recorded =
    recorded_threshold !== null &&
    `These logs were compacted at about ${whole(recorded_threshold)} tokens. `;
  return card(
    `When to compact, in ${client}`,
    listed(
      rows,
      { label: `Thresholds for ${client}`, shown: 25 },
      {
        'At tokens': ({ threshold }) => whole(threshold),
        '>Cost': ({ cost_usd }) =>
          cost_usd > 0 ? html`${roughly(cost_usd)}${meter(cost_usd / top)}` : 'unpriced',
        '>Served': ({ served_calls }) =>
          needy_calls > 0
            ? html`${percent(served_calls / needy_calls)}${meter(served_calls / needy_calls)}`
            : 'unknown',
        '>Times': (row) => whole(row.compactions),
      },
    ),
    html`${recorded}Each row models the same calls, compacted at another size. ${needy_calls > 0 && `${counted(needy_calls, 'call')} reused older text, and one is served if all of that text would still be there.`}`,
  );
}

export function changes({ advice, sweeps, totals, next }: Audit): Section {
  const [best] = advice;
  const none =
    totals.cost_usd > 0
      ? 'No change that the audit tries saves more than its margin of error.'
      : 'There is no advice without priced calls.';
  return {
    title: 'What to change',
    gist: best
      ? html`<b>about ${roughly(best.saving_usd)}</b> saved ${best.risks_quality ? 'if quality holds, which is not measured' : 'with no effect on the work'}`
      : html`<b>Nothing</b> with a clear saving`,
    note:
      advice.length > 0 &&
      `Each saving is modelled on these same logs${advice.length > 1 ? ', by itself. They overlap, so do not add them up' : ''}.`,
    content: html`${advice.length > 0 ? html`<div class="cards">${advice.map((one) => change(one, totals.cost_usd))}</div>` : html`<p>${none}</p>`}<div class="cards fitted">${sweeps.map(sweep)}</div>${next && html`<p>To compare ways of managing the context on these logs:</p><pre>${next}</pre>`}`,
  };
}
