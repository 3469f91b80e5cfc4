const body = document.querySelector("#students tbody");
const search = document.querySelector("#search");
const more = document.querySelector("#more");
const heads = [...document.querySelectorAll("#students thead th")];
// These letters are not a plain one with an accent, yet people type them as one.
const typedAs = { ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", ħ: "h", æ: "ae", œ: "oe", ß: "ss", þ: "th" };
const plain = (text) =>
  text.toLowerCase().normalize("NFD").replace(/[\p{M}'’]/gu, "").replace(/[^ -~]/g, (letter) => typedAs[letter] ?? letter);
const rows = [...body.rows].map((row) => ({ row, text: plain(`${row.textContent} ${row.dataset.also}`) }));
const collator = new Intl.Collator(undefined, { numeric: true });
// Laying out thousands of rows is what makes a page slow, so the rest wait to be asked for.
// The view is kept in the browser's history, so that going back finds it as it was.
const view = history.state ?? { words: "", all: false, column: null, sign: 1 };

function show() {
  const words = plain(view.words).split(/[\s,]+/);
  const limit = view.all ? Infinity : 100;
  const found = rows.filter(({ text }) => words.every((word) => text.includes(word)));
  body.replaceChildren(...found.slice(0, limit).map(({ row }) => row));
  more.hidden = found.length <= limit;
  more.textContent = `Show all ${found.length}`;
  document.querySelector("#found").textContent = `${found.length} of ${rows.length}`;
  history.replaceState(view, "");
}

function showAll() {
  view.all = true;
  show();
}

function sortBy(head, sign = head.ariaSort === "ascending" ? -1 : 1) {
  Object.assign(view, { column: head.cellIndex, sign });
  for (const other of heads) other.ariaSort = null;
  head.ariaSort = sign > 0 ? "ascending" : "descending";
  for (const entry of rows) entry.key = entry.row.cells[head.cellIndex].textContent.trim();
  const compare = head.matches(".number")
    ? (a, b) => (parseFloat(a) || 0) - (parseFloat(b) || 0)
    : collator.compare;
  // No score is not a low score: blanks come last, either way.
  rows.sort((a, b) => !a.key - !b.key || sign * compare(a.key, b.key));
  show();
}

for (const head of heads) head.querySelector("button")?.addEventListener("click", () => sortBy(head));
search.addEventListener("input", () => {
  view.words = search.value;
  show();
});
more.addEventListener("click", showAll);
addEventListener("beforeprint", () => {
  showAll();
  for (const part of document.querySelectorAll("details:not(.who)")) part.open = true;
});
search.value = view.words;
if (heads[view.column]) sortBy(heads[view.column], view.sign);
else show();
