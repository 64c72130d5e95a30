import { whole } from '../../../format.ts';
import type { SavedRun } from '../../../saved-run.ts';
import { html, type Markup, type Part, soft, table, trusted } from '../markup.ts';
import type { Section } from '../shell.ts';
import { explorerData, type View } from './data.ts';
import { pack } from './texts.ts';

/** Each key is a field of the form, and a parameter of the address. */
export interface Filter {
  view: View;
  preset?: string;
  result?: string;
  kind?: string;
  session?: string;
}

/** A link from a figure to the results that it counts. */
export function behind(figure: Part, filter: Filter): Markup {
  const given = Object.entries(filter).filter(([, value]) => value);
  return html`<a href="#every-result?${new URLSearchParams(given).toString()}">${figure}</a>`;
}

function choice(name: keyof Filter, label: string, values: string[], any?: string): Markup {
  const options = [...new Set(values)].map(
    (value) => html`<option value="${value}">${value}</option>`,
  );
  return html`<label${options.length === 0 && html` hidden`}>${label} <select name="${name}">${any && html`<option value="">${any}</option>`}${options}</select></label>`;
}

/** The section that in-page.js fills, from the address. */
export function explorer(run: SavedRun): Section | undefined {
  const sessions = explorerData(run);
  const rows = sessions.flatMap((session) => session.rows);
  if (rows.length === 0) return undefined;
  const entries = rows.flatMap((row) => row.entries);
  const presets = run.manifest.presets.map(({ name }) => name);
  const { packed, limit } = pack({ presets, trials: run.manifest.trials, sessions });
  const cut =
    limit > 0 ? `only the first ${whole(limit)} characters` : 'the role and length, not the text,';
  return {
    title: 'Every result',
    gist: html`<b>${whole(entries.length)}</b> to search and filter`,
    note: 'Choose one to see its reason. ✓ passed, ✗ missed, ? cannot be known, over: an overflow, ! a fault, · nothing to find. A session shows its served calls, if it has needs, and its cost.',
    content: html`<noscript><p>This list needs JavaScript. Its rows are in results.csv, sessions.csv and misses.csv.</p></noscript>
<form role="search">${choice(
      'view',
      'Show',
      rows.map(({ view }) => view),
    )}${choice('preset', 'Preset', presets, 'every')}${choice('result', 'Result', entries.flatMap(({ tags }) => tags).sort(), 'any')}${choice('kind', 'Kind of fact', rows.flatMap(({ kinds }) => kinds).sort(), 'any')}${choice(
      'session',
      'Session',
      sessions.map(({ id }) => id),
      'every',
    )}<label>Search <input type="search" name="q"></label></form>
<p id="found" role="status"></p>${table([['Result']], 'Results that match')}<p id="pages"></p>
${soft(Number.isFinite(limit) && `To stay small, this page holds ${cut} of each message, and shortens long answers and needs. It says so at each cut. The run's folder has them whole, in conversations/, bundles/, responses/ and misses.csv.`)}
<dialog aria-labelledby="opened"><button type="button">Close</button><article></article></dialog>
<script type="text/plain" id="data">${trusted(packed)}</script>`,
  };
}
