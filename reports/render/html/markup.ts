/** Text that is HTML already. Only `html` and `trusted` make it, so users' text cannot pass for it. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

type Part = Markup | string | number | false | null | undefined | readonly Part[];

export const escaped = (text: string): string =>
  text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

function render(part: Part): string {
  if (part instanceof Markup) return part.source;
  if (Array.isArray(part)) return part.map(render).join('');
  return part || part === 0 ? escaped(String(part)) : '';
}

/** A template whose values are escaped, unless they are Markup. */
export function html(strings: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(strings.map((text, index) => text + render(parts[index])).join(''));
}

export const trusted = (source: string): Markup => new Markup(source);

export function table(
  [header, ...rows]: readonly (readonly Part[])[],
  label: string,
): Markup | undefined {
  if (!header) return undefined;
  const row = ([name, ...cells]: readonly Part[]): Markup =>
    html`<tr><th scope="row">${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`;
  return html`<div class="scroll" tabindex="0" role="region" aria-label="${label}"><table>
<thead><tr>${header.map((cell) => html`<th scope="col">${cell}</th>`)}</tr></thead><tbody>${rows.map(row)}</tbody></table></div>`;
}
