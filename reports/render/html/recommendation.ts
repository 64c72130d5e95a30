import { type Answer, describeRecommendation } from '../../decide/describe.ts';
import type { Summary } from '../../summary.ts';
import { html, type Markup } from './markup.ts';

export function heading({ recommendation }: Summary): Markup {
  const [verdict, ...figures] = recommendation.text.split(/(?<=: )/);
  return html`<h1>${verdict}<small>${figures}</small></h1>`;
}

/** What the recommendation says on one topic, if anything. */
export function recommendationPart(
  { recommendation }: Summary,
  wanted: Answer['topic'],
): Markup | false {
  const parts = describeRecommendation(recommendation)
    .filter(({ topic }) => topic === wanted)
    .map(
      ({ title, text, items = [], code = [] }) =>
        html`<p><b>${title}.</b> ${text}</p>${items.length > 0 && html`<ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`}${code.map(({ source }) => html`<pre><code>${source}</code></pre>`)}`,
    );
  return parts.length > 0 && html`<div class="answer">${parts}</div>`;
}
