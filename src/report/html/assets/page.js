// Filters, keys and the link between list and diff. The page can be read without any of it.
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
/** A finding's card, its pin in the diff and its row in the grid share the end of their id. */
const twin = (kind, element) => byId(element.id.replace(/^[^-]+/, kind));

const cards = all('.finding');
const texts = new Map(cards.map((card) => [card, card.textContent.toLowerCase()]));
const boxes = all('#filters [type=checkbox]');
const [search, state, lane] = ['search', 'state', 'lane'].map(byId);
let current;

function matches(card) {
  const words = search.value.toLowerCase().split(/\s+/);
  return (
    boxes.some((box) => box.checked && box.value === card.dataset.severity) &&
    card.dataset.state.includes(state.value) &&
    (lane.value === '' || JSON.parse(card.dataset.lanes).includes(lane.value)) &&
    words.every((word) => texts.get(card).includes(word))
  );
}

function filter() {
  for (const card of cards) {
    const hidden = !matches(card);
    for (const element of [card, twin('at', card), twin('row', card)]) element?.toggleAttribute('hidden', hidden);
  }
  for (const group of all('.group')) group.hidden = !group.querySelector('.finding:not([hidden])');
  const shown = cards.filter((card) => !card.hidden).length;
  byId('shown').textContent = `${shown} of ${cards.length}`;
  byId('nothing').hidden = shown > 0;
}

function reset() {
  for (const box of boxes) box.checked = true;
  for (const field of [search, state, lane]) field.value = '';
  filter();
}

function select(card) {
  for (const element of all('.current')) element.classList.remove('current');
  current = card;
  card.classList.add('current');
  const first = twin('at', card)?.closest('tr');
  if (!first) return;
  const within = (row) => row?.matches('[data-line]') && Number(row.dataset.line) <= Number(card.dataset.end);
  for (let row = first; within(row); row = row.nextElementSibling) {
    if (row.dataset.line !== '') row.classList.add('current');
  }
  const pane = byId('diff');
  pane.scrollTop += first.getBoundingClientRect().top - pane.getBoundingClientRect().top - 120;
}

function visit(card) {
  if (!card) return;
  if (card.hidden) reset();
  card.open = true;
  select(card);
  card.firstElementChild.focus({ preventScroll: true });
  document.querySelector('main').scrollIntoView({ block: 'nearest' });
  card.scrollIntoView({ block: 'nearest' });
}

function move(step) {
  const shown = cards.filter((card) => !card.hidden);
  visit(shown[Math.max(0, shown.indexOf(current) + step)]);
}

function toggleTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset.theme = dark ? 'light' : 'dark';
}

const keys = new Map([
  ['j', () => move(1)],
  ['k', () => move(-1)],
  ['/', () => search.focus()],
  ['t', toggleTheme],
  ...boxes.map((box, index) => [String(index), () => box.click()]),
]);

document.addEventListener('keydown', (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.key === 'Escape') {
    reset();
    search.blur();
  } else if (event.target === search && event.key === 'Enter') {
    event.preventDefault();
    visit(cards.find((card) => !card.hidden));
  } else if (keys.has(event.key) && ![search, state, lane].includes(event.target)) {
    event.preventDefault();
    keys.get(event.key)();
  }
});

document.addEventListener('click', (event) => {
  const link = event.target.closest('a');
  const card = event.target.closest('.finding');
  if (card) select(card);
  if (!link) return;
  event.preventDefault();
  visit(byId(link.getAttribute('href').slice(1)));
});

byId('filters').addEventListener('input', filter);
byId('theme').addEventListener('click', toggleTheme);
byId('filters').hidden = false;
for (const card of cards) card.classList.toggle('pinned', twin('at', card) !== null);
filter();
if (cards.length > 0) select(cards[0]);
