// Searching and sorting for the report's table of everyone.
const table = document.getElementById("everyone");
const box = document.querySelector("input");
const rows = [...table.tBodies[0].rows];
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });
const find = searcher(rows, (row) => `${row.dataset.search} ${row.cells[0].textContent} ${row.lastElementChild.textContent}`);

function keyOf(cell, isNumber) {
  if (!isNumber) return cell.textContent;
  const number = parseFloat(cell.textContent.replace(",", "."));
  return Number.isNaN(number) ? -1 : number; // no mark yet
}

function sortBy(header) {
  const isNumber = header.classList.contains("number");
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  for (const other of header.parentNode.cells) other.ariaSort = null;
  header.ariaSort = sign > 0 ? "ascending" : "descending";
  const keys = new Map(rows.map((row) => [row, keyOf(row.cells[header.cellIndex], isNumber)]));
  const compare = isNumber ? (a, b) => a - b : collator.compare;
  const sorted = [...rows].sort((a, b) => sign * compare(keys.get(a), keys.get(b)));
  table.tBodies[0].replaceChildren(); // moving rows within a live table is slow
  table.tBodies[0].append(...sorted);
}

function search() {
  const found = new Set(box.value ? find(box.value) : rows);
  for (const row of rows) row.hidden = !found.has(row);
  document.getElementById("nobody").hidden = found.size > 0;
}

for (const header of table.tHead.rows[0].cells) {
  header.addEventListener("click", () => sortBy(header));
}
box.addEventListener("input", search);
// After Back, the browser puts the text back in the box, with no event of its own.
addEventListener("pageshow", () => setTimeout(search));
