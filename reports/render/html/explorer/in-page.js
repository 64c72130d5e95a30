// Runs in the report's page. The address is its only state, so Back, reload and links keep the place.
// Everything from a transcript is set as text, never as markup.
const HERE = '#every-result';
const PAGE_ROWS = 25;
const section = document.querySelector(HERE);
const [form, dialog] = ['form', 'dialog'].map((tag) => section.querySelector(tag));

const bytes = Uint8Array.from(atob(document.getElementById('data').textContent), (character) =>
  character.charCodeAt(0),
);
const { presets, trials, sessions } = await new Response(
  new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip')),
).json();
const rows = sessions.flatMap((session) =>
  session.rows.map((row) => ({
    ...row,
    session,
    name: row.view === 'probes' ? `${session.id} / ${row.probe}` : session.id,
  })),
);

const whole = (count) => count.toLocaleString('en-US');
const startOf = (text) => (typeof text === 'string' ? text : text[0]);
const textOf = (text, place) =>
  typeof text === 'string'
    ? text
    : `${text[0]}… [cut: all ${whole(text[1])} characters are in ${place}]`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const isHere = (hash) => hash === HERE || hash.startsWith(`${HERE}?`);
const addressOf = (state) =>
  `${HERE}?${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;
const keyOf = ({ session, probe = '' }, { preset, trial }) =>
  [preset, session.id, probe, trial].map((part) => String(part).replace(/[~*]/g, '*$&')).join('~');
const titleOf = ({ name }, { preset, trial }) =>
  `${preset} on ${name}${trials > 1 ? `, trial ${trial}` : ''}`;

/** A search reads names, questions, reasons, answers, grades and missed text, but not requests. */
function wordsOf(row, entry) {
  const needs = (entry.misses ?? []).flatMap(([lostBy, own]) => [
    lostBy,
    ...own.map((index) => startOf(row.needs[index][2])),
  ]);
  const facts = [...row.facts, ...entry.facts].map(([, value]) => startOf(value));
  entry.words ??= [row.name, entry.preset, entry.why, ...facts, ...needs].join('\n').toLowerCase();
  return entry.words;
}

function matching({ view, preset, result, kind, session, q = '' }) {
  const words = q.toLowerCase().split(/\s+/).filter(Boolean);
  return rows
    .filter((row) => row.view === view && (!kind || row.kinds.includes(kind)))
    .filter((row) => !session || row.session.id === session)
    .map((row) => ({
      row,
      entries: row.entries.filter(
        (entry) =>
          (!preset || entry.preset === preset) &&
          (!result || entry.tags.includes(result)) &&
          words.every((word) => (entry.words ?? wordsOf(row, entry)).includes(word)),
      ),
    }))
    .filter(({ entries }) => entries.length > 0);
}

function rowView({ row, entries }, columns, state) {
  const link = (entry) =>
    element(
      'a',
      {
        href: addressOf({ ...state, open: keyOf(row, entry) }),
        className: `result ${entry.result}`,
        ariaLabel: `${entry.sign}, ${entry.result}: ${titleOf(row, entry)}`,
      },
      entry.sign,
    );
  const reasons = [...new Set(entries.map(({ why }) => why))].join(' ');
  return element(
    'tr',
    {},
    element('th', { scope: 'row' }, row.name),
    ...columns.map((name) =>
      element('td', {}, ...entries.filter(({ preset }) => preset === name).map(link)),
    ),
    state.preset && element('td', {}, element('span', { className: 'prose' }, reasons)),
  );
}

function showList(state) {
  for (const field of form.elements)
    if (field.value !== (state[field.name] ?? '')) field.value = state[field.name] ?? '';
  const found = matching(state);
  const last = Math.max(1, Math.ceil(found.length / PAGE_ROWS));
  const page = Math.min(last, Math.max(1, Number.parseInt(state.page, 10) || 1));
  const from = (page - 1) * PAGE_ROWS;
  const shown = found.slice(from, from + PAGE_ROWS);
  const columns = state.preset ? [state.preset] : presets;
  const titles = [state.view, ...columns, ...(state.preset ? ['why'] : [])];
  section
    .querySelector('thead tr')
    .replaceChildren(...titles.map((title) => element('th', { scope: 'col' }, title)));
  section
    .querySelector('tbody')
    .replaceChildren(...shown.map((one) => rowView(one, columns, state)));
  section.querySelector('.table').hidden = found.length === 0;

  const count = found.reduce((total, { entries }) => total + entries.length, 0);
  const range = `Rows ${whole(from + 1)} to ${whole(from + shown.length)} of ${whole(found.length)}`;
  document.getElementById('found').textContent =
    count > 0 ? `${whole(count)} found. ${range}.` : 'Nothing matches.';
  const turn = (label, to) =>
    to >= 1 && to <= last ? [element('a', { href: addressOf({ ...state, page: to }) }, label)] : [];
  document
    .getElementById('pages')
    .replaceChildren(...turn('← Earlier rows', page - 1), ...turn('More rows →', page + 1));
}

/** Its content is made when it is first opened. */
function fold(title, content) {
  const view = element('details', {}, element('summary', {}, ...title));
  view.addEventListener('toggle', () => view.append(...content()), { once: true });
  return view;
}

function requestView(request, { messages, file }) {
  const sent = request.flatMap(([start, count]) => messages.slice(start, start + count));
  const messageView = ([role, text]) =>
    fold([element('b', {}, role), ` ${startOf(text).slice(0, 120)}`], () => [
      element('pre', {}, textOf(text, `${file}, or in bundles/ if the preset wrote it`)),
    ]);
  return (
    sent.length > 0 && fold([`The request: ${sent.length} messages`], () => sent.map(messageView))
  );
}

function missesView(misses, { needs }) {
  const all = misses
    .flatMap(([lostBy, own]) => own.map((index) => [...needs[index], lostBy]))
    .sort(([a], [b]) => a - b);
  const items = all.map(([call, source, text, lostBy]) =>
    element(
      'li',
      {},
      `Call ${call} wanted `,
      element('code', {}, textOf(text, 'misses.csv')),
      element('small', {}, `From ${source}. Lost by ${lostBy}.`),
    ),
  );
  return all.length > 0
    ? [
        element('h4', {}, `Needs missed: ${whole(all.length)}`),
        element('ul', { tabIndex: 0 }, ...items),
      ]
    : [];
}

function showEntry(row, entry) {
  const facts = [['Why', entry.why], ...row.facts, ...entry.facts].filter(([, value]) => value);
  const planted = (row.planted ?? []).flatMap(({ place, parts: [before, value, after] }) => [
    element('h4', {}, `Stated in ${place}`),
    element('pre', {}, before, element('mark', {}, value), after),
  ]);
  const list = facts.flatMap(([name, value]) => [
    element('dt', {}, name),
    element('dd', {}, textOf(value, name.startsWith('Judge') ? 'grades/' : 'responses/')),
  ]);
  const article = element(
    'article',
    {},
    element('h3', { id: 'opened' }, titleOf(row, entry)),
    element('dl', {}, ...list),
    ...planted,
    ...missesView(entry.misses ?? [], row),
    requestView(entry.request ?? [], row.session),
  );
  dialog.querySelector('article').replaceWith(article);
  dialog.showModal();
  dialog.scrollTop = 0;
}

const firstView = form.elements.view.options[0].value;
let listed;

function follow() {
  const here = isHere(location.hash);
  const given = here ? Object.fromEntries(new URLSearchParams(location.hash.split('?')[1])) : {};
  const { open, ...state } = { view: firstView, ...given };
  // An unchanged list is left alone, so that closing a result gives its link the focus again.
  if (!listed || (here && addressOf(state) !== addressOf(listed))) {
    listed = state;
    showList(state);
  }
  for (const row of open ? rows : []) {
    const entry = row.entries.find((one) => keyOf(row, one) === open);
    if (entry) return showEntry(row, entry);
  }
  dialog.close();
  if (open) document.getElementById('found').textContent = 'This run has no such result.';
}

function arrive() {
  section.scrollIntoView();
  if (!dialog.open) form.elements.view.focus({ preventScroll: true });
}

addEventListener('hashchange', ({ oldURL }) => {
  const { page } = listed;
  follow();
  if (isHere(location.hash) && (!isHere(new URL(oldURL).hash) || page !== listed.page)) arrive();
});
form.addEventListener('submit', (event) => event.preventDefault());
form.addEventListener('input', ({ target }) => {
  const state = Object.fromEntries(new FormData(form));
  // A search is one step back, not one for each letter.
  const typing = target.name === 'q' && listed.q && isHere(location.hash);
  history[typing ? 'replaceState' : 'pushState'](null, '', addressOf(state));
  follow();
});
dialog.addEventListener('close', () => {
  if (!dialog.open && /[?&]open=/.test(location.hash)) location.hash = addressOf(listed);
});
dialog.addEventListener(
  'click',
  ({ target }) => target.matches('dialog, button') && dialog.close(),
);

follow();
if (isHere(location.hash)) arrive();
