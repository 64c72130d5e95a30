// Runs in the report's page. Everything from a transcript is set as text, never as markup.
const dialog = document.querySelector('dialog');
let loaded;

function load() {
  const bytes = Uint8Array.from(atob(document.getElementById('data').textContent), (character) =>
    character.charCodeAt(0),
  );
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip')),
  ).json();
}

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function messageView(stored) {
  const role = stored.slice(0, stored.indexOf('\n'));
  const text = stored.slice(role.length + 1);
  const view = element('details', element('summary', element('b', role), ` ${text.slice(0, 120)}`));
  view.addEventListener('toggle', () => view.append(element('pre', text)), { once: true });
  return view;
}

async function show(index) {
  loaded ??= load();
  const { details, messages } = await loaded;
  const cell = details[index];
  const part = (title, ...content) =>
    content.some(Boolean) ? [element('h4', title), ...content] : [];
  const paragraph = (text) => text && element('p', text);
  const planted = cell.planted.flatMap(({ place, parts: [before, value, after] }) => [
    element('p', place),
    element('pre', before, element('mark', value), after),
  ]);
  dialog
    .querySelector('article')
    .replaceChildren(
      element('h3', cell.title),
      ...part('Question', paragraph(cell.question)),
      ...part('Expected', paragraph(cell.expected)),
      ...part('Where the fact was planted', ...planted),
      ...part('What became of it', paragraph(cell.cause)),
      ...part(cell.answeredBy, cell.answer && element('pre', cell.answer)),
      ...part(
        `The request: ${cell.request.length} messages`,
        ...cell.request.map((id) => messageView(messages[id])),
      ),
    );
  dialog.showModal();
  dialog.scrollTop = 0;
}

document.addEventListener('click', ({ target }) => {
  if (target.dataset.cell) show(Number(target.dataset.cell));
  if (target === dialog || target.id === 'close') dialog.close();
});
