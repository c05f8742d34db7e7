// The Study page's choice of chapters.
const menu = document.querySelector(".scope");

/** For the kept page, which stands in for any address: shows that address's chapters, and gives their ids. */
export function showChaptersOfAddress() {
  const wanted = new URLSearchParams(location.search).getAll("chapter");
  const ticks = [...menu.querySelectorAll("[name=chapter]")];
  for (const tick of ticks) tick.checked = wanted.includes(tick.value);
  const chosen = ticks.filter(({ checked }) => checked);
  const summary = menu.querySelector("summary");
  summary.textContent = chosen.map((tick) => tick.nextElementSibling.textContent).join(", ") || summary.dataset.all;
  return chosen.map(({ value }) => value);
}

// It covers the card, so it closes as a menu does.
document.addEventListener("click", ({ target }) => menu?.contains(target) || menu?.removeAttribute("open"));
menu?.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  menu.open = false;
  document.getElementById("stage").focus({ preventScroll: true });
});
