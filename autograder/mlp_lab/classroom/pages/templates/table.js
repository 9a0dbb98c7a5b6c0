// Searching and sorting for the report's table of everyone.
const table = document.getElementById("everyone");
const rows = [...table.tBodies[0].rows];
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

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

function search(query) {
  const words = folded(query).split(/\s+/);
  for (const row of rows) {
    const text = folded([row.dataset.search, ...[...row.cells].map((c) => c.textContent)].join(" "));
    row.hidden = !words.every((word) => text.includes(word));
  }
}

for (const header of table.tHead.rows[0].cells) {
  header.addEventListener("click", () => sortBy(header));
}
document.querySelector("input").addEventListener("input", (event) => search(event.target.value));
