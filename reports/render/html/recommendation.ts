import type { Summary } from '../../summary.ts';
import { html, type Markup } from './markup.ts';

/** The page's heading, and what stands behind it. */
export function recommendationPart({ recommendation }: Summary): Markup {
  return html`<h1>${recommendation.text}</h1>
${recommendation.caveats.map((text) => html`<p>${text}</p>`)}`;
}
