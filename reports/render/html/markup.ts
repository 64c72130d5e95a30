import { printable } from '../../../core/printable.ts';

/** Text that is HTML already. Only `html` and `trusted` make it, so users' text cannot pass for it. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

export type Part = Markup | string | number | false | null | undefined | readonly Part[];

export const escaped = (text: string): string =>
  text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

function render(part: Part): string {
  if (part instanceof Markup) return part.source;
  if (Array.isArray(part)) return part.map(render).join('');
  return part || part === 0 ? escaped(printable(String(part))) : '';
}

/** A template whose values are escaped, unless they are Markup. */
export function html(strings: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(strings.map((text, index) => text + render(parts[index])).join(''));
}

export const trusted = (source: string): Markup => new Markup(source);

export const soft = (text: Part): Markup => html`${text && html`<p class="soft">${text}</p>`}`;

/** A share from 0 to 1, drawn under the figure that says the same. */
export const meter = (share: number): Markup =>
  html`<span class="bar"><i style="width:${Math.round(share * 100)}%"></i></span>`;

/** A cell of running text, which wraps where figures do not. */
export const prose = (text: Part): Markup =>
  html`${text && html`<span class="prose">${text}</span>`}`;

/** The first row is the header, and each row's first cell names it. `figures` are the columns to set flush right. */
export function table(
  [header, ...rows]: readonly (readonly Part[])[],
  label: string,
  { figures = [] }: { figures?: readonly number[] } = {},
): Markup | undefined {
  if (!header) return undefined;
  const side = (column: number): Part => figures.includes(column) && html` class="figure"`;
  const row = ([name, ...cells]: readonly Part[]): Markup =>
    html`<tr><th scope="row">${name}</th>${cells.map((cell, index) => html`<td${side(index + 1)}>${cell}</td>`)}</tr>`;
  return html`<div class="table"><div class="scroll" role="group" aria-label="${label}"><table>
<thead><tr>${header.map((cell, column) => html`<th scope="col"${side(column)}>${cell}</th>`)}</tr></thead><tbody>${rows.map(row)}</tbody></table></div></div>`;
}
