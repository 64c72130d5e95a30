// Runs in every page. A table shows when it scrolls, and is one tab stop at most.
const CONTROLS = 'a[href], button';

function showScroll(box) {
  const { scrollLeft, scrollWidth, clientWidth, scrollHeight, clientHeight } = box;
  const wide = scrollWidth > clientWidth + 1;
  box.parentElement.classList.toggle('overflows', wide);
  box.parentElement.classList.toggle('more', scrollLeft + clientWidth < scrollWidth - 1);
  const tall = scrollHeight > clientHeight + 1;
  box.parentElement.classList.toggle('tall', tall);
  if ((wide || tall) && !box.querySelector(CONTROLS)) box.tabIndex = 0;
  else box.removeAttribute('tabindex');
}

/** The control in the same place of the nearest row that has any. */
function inRow(control, direction) {
  const row = control.closest('tr');
  const place = [...row.querySelectorAll(CONTROLS)].indexOf(control);
  for (let next = row[direction]; next; next = next[direction]) {
    const controls = next.querySelectorAll(CONTROLS);
    if (controls.length > 0) return controls[Math.min(place, controls.length - 1)];
  }
}

function moveByArrows(box) {
  let controls;
  let current;
  const hint = document.createElement('p');
  hint.className = 'keys soft';
  hint.textContent = 'The arrow keys move within this table.';
  const gather = () => {
    controls = [...box.querySelectorAll(CONTROLS)];
    [current] = controls;
    for (const control of controls.slice(1)) control.tabIndex = -1;
    if (controls.length > 1) box.after(hint);
    else hint.remove();
    showScroll(box);
  };
  gather();
  new MutationObserver(gather).observe(box, { childList: true, subtree: true });

  box.addEventListener('focusin', ({ target }) => {
    if (!target.matches(CONTROLS)) return;
    current.tabIndex = -1;
    current = target;
    current.tabIndex = 0;
  });
  box.addEventListener('keydown', (event) => {
    // Alt with an arrow is the browser's Back and Forward.
    if (event.altKey || event.metaKey || event.ctrlKey || !current) return;
    const beside = [...current.closest('tr').querySelectorAll(CONTROLS)];
    const next = {
      ArrowUp: inRow(current, 'previousElementSibling'),
      ArrowDown: inRow(current, 'nextElementSibling'),
      ArrowLeft: beside[beside.indexOf(current) - 1],
      ArrowRight: beside[beside.indexOf(current) + 1],
      Home: controls[0],
      End: controls.at(-1),
    }[event.key];
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
}

for (const box of document.querySelectorAll('.scroll')) {
  moveByArrows(box);
  box.addEventListener('scroll', () => showScroll(box), { passive: true });
  new ResizeObserver(() => showScroll(box)).observe(box);
}
