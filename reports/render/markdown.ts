import { printable } from '../../core/printable.ts';

/** Users' text as one line of Markdown that shows as it was written: no markup, link or mention comes alive. */
export function plain(text: string, limit = 300): string {
  const line = printable(text).replace(/\s+/g, ' ').trim();
  const short = line.length > limit ? `${line.slice(0, limit).toWellFormed()}…` : line;
  return short
    .replace(/[\\`*[\]<>|~&$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[#>+-]/gu, '\\$&')
    .replace(/(?<!\w)@/g, '@\u2060');
}

/** Cells are Markdown already. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  return [header, header.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

/** A list of at most `limit` items, which says how many more there are. */
export function bullets(items: readonly string[], limit = 25): string {
  const rest = items.length > limit ? [`…and ${items.length - limit} more, in results.csv.`] : [];
  return [...items.slice(0, limit), ...rest].map((item) => `- ${item}`).join('\n');
}

/** Nothing where there is no content. */
export function section(title: string, ...parts: (string | false | undefined)[]): string {
  const content = parts.filter(Boolean);
  return content.length > 0 ? [`## ${title}`, ...content].join('\n\n') : '';
}

/** The fence is longer than any run of backticks inside. */
export function fenced(source: string, language: string): string {
  const longest = Math.max(2, ...(source.match(/`+/g) ?? []).map(({ length }) => length));
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${source}\n${fence}`;
}

export function folded(title: string, content: string): string {
  return `<details><summary>${title}</summary>\n\n${content}\n\n</details>`;
}
