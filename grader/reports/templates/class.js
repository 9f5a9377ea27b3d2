const table = document.getElementById("students");
const headings = [...table.tHead.rows[0].cells];
const rows = [...table.tBodies[0].rows];
const words = rows.map((row) => `${row.textContent} ${row.dataset.find}`.toLowerCase());
const collator = new Intl.Collator(undefined, { numeric: true });

headings.forEach((heading, column) => heading.addEventListener("click", () => {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const keyed = rows.map((row) => {
    const cell = row.cells[column];
    return { row, number: Number(cell.dataset.number ?? 0), text: cell.textContent.trim() };
  });
  keyed.sort((a, b) => sign * (a.number - b.number || collator.compare(a.text, b.text)));
  headings.forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  // Rows move far faster while their section is out of the page.
  const body = table.removeChild(table.tBodies[0]);
  keyed.forEach(({ row }) => body.append(row));
  table.append(body);
}));

document.getElementById("find").addEventListener("input", (event) => {
  const wanted = event.target.value.toLowerCase().split(/\s+/);
  rows.forEach((row, at) => { row.hidden = !wanted.every((word) => words[at].includes(word)); });
  const shown = rows.filter((row) => !row.hidden).length;
  document.getElementById("shown").textContent = `${shown} of ${rows.length}`;
});
