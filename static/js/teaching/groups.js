// Copying a link, and sorting the list of students.
const link = document.getElementById("link");
const copy = document.getElementById("copy-link");

link?.addEventListener("focus", () => link.select());
// There is no clipboard on plain HTTP; the link can still be selected.
if (copy && navigator.clipboard) {
  copy.hidden = false;
  copy.addEventListener("click", async () => {
    await navigator.clipboard.writeText(link.value);
    copy.textContent = copy.dataset.done;
  });
}

for (const button of document.querySelectorAll("[data-sort]")) {
  button.addEventListener("click", () => {
    const heading = button.parentElement;
    const body = heading.closest("table").tBodies[0];
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const value = (row) => row.cells[heading.cellIndex].dataset.value;
    const compare = button.dataset.sort === "number" ? (a, b) => a - b : new Intl.Collator(document.documentElement.lang).compare;
    body.append(...[...body.rows].sort((a, b) => sign * compare(value(a), value(b))));
    for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  });
}
