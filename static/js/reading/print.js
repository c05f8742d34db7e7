// A formula cannot wrap, so one that is wider than a column of the formula sheet takes the page's whole width.
const COLUMN_EMS = 25; // on A4, by css/formula-sheet.css
addEventListener("beforeprint", () => {
  const isWide = (math) => math.getBoundingClientRect().width > COLUMN_EMS * parseFloat(getComputedStyle(math.closest("p")).fontSize);
  for (const math of [...document.querySelectorAll(".formulas p math")].filter(isWide)) math.closest("section").classList.add("wide");
});

// While an option is changed the sheet is not what was asked for, so it goes until it is laid out again.
const form = document.querySelector("form.screen-only");
const asked = () => String(new URLSearchParams(new FormData(form)));
const laidOut = form.querySelector("[data-print]") && asked();
form.addEventListener("change", () => {
  const isOld = asked() !== laidOut;
  for (const part of document.querySelectorAll(".sheet, [data-print]")) part.hidden = isOld;
  form.querySelector("button").classList.toggle("primary", isOld);
});
