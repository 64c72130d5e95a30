import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { html, type Markup, type Part, soft, trusted } from './markup.ts';

export interface Section {
  title: string;
  content: Markup;
  note?: string | false;
  /** Its answer in a few words, for the contents. */
  gist?: Part;
}

interface Page {
  title: string;
  /** Holds the `h1`. */
  opening: Markup;
  sections: (Section | false | undefined)[];
  closing?: Markup;
  /** Paths of the page's own `.css` and `.js` files. */
  assets?: string[];
}

const SHARED = ['style.css', 'controls.js'].map((name) => join(import.meta.dirname, name));

/** An address comes from a title, so a link to it outlives a new run. */
export const addressOf = (title: string): string =>
  title
    .toLowerCase()
    .match(/[a-z\d]+/g)
    ?.join('-') ?? 'section';

function addressed(sections: Section[]): (Section & { id: string })[] {
  const taken = new Set<string>();
  return sections.map((part) => {
    let id = addressOf(part.title);
    while (taken.has(id)) id += '-2';
    taken.add(id);
    return { ...part, id };
  });
}

/** One file that needs no network, and lets no script run but its own. */
export function wholePage({ title, opening, sections, closing, assets = [] }: Page): string {
  const read = (ending: string): string[] =>
    [...SHARED, ...assets]
      .filter((path) => path.endsWith(ending))
      // A browser drops carriage returns before it hashes a script.
      .map((path) => readFileSync(path, 'utf8').replaceAll('\r', ''));
  const scripts = read('.js');
  const hashes = scripts.map(
    (script) => `'sha256-${createHash('sha256').update(script).digest('base64')}'`,
  );
  const parts = addressed(sections.filter((part) => !!part));
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src 'unsafe-inline'; script-src ${trusted(hashes.join(' '))}">
<link rel="icon" href="data:,"><title>${title}</title><style>${trusted(read('.css').join(''))}</style></head>
<body><header>${opening}</header>
${parts.length > 1 && html`<nav aria-label="Contents"><ul class="contents">${parts.map(({ id, title, gist }) => html`<li><a href="#${id}"><span>${title}</span> ${gist}</a></li>`)}</ul></nav>`}
<main>${parts.map(({ id, title, note, content }) => html`<section id="${id}"><h2>${title}</h2>${soft(note)}${content}</section>\n`)}</main>
${closing}${scripts.map((script) => html`<script type="module">${trusted(script)}</script>`)}</body></html>
`.source;
}
