import { describeRecommendation } from '../../decide/describe.ts';
import type { Summary } from '../../summary.ts';
import { html, type Markup } from './markup.ts';

/** The page's heading, and what stands behind it. */
export function recommendationPart({ recommendation }: Summary): Markup {
  const parts = describeRecommendation(recommendation).map(
    ({ title, text, items = [], code = [] }) =>
      html`<p><b>${title}.</b> ${text}</p>${items.length > 0 && html`<ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`}${code.map(({ source }) => html`<pre><code>${source}</code></pre>`)}`,
  );
  const [verdict, ...figures] = recommendation.text.split(/(?<=: )/);
  return html`<h1>${verdict}<small style="display:block;font-size:1.05rem;font-weight:400">${figures}</small></h1><div id="recommendation">${parts}</div>`;
}
