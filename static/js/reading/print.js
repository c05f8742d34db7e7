// Paper has no folds, so they are all opened.
for (const fold of document.querySelectorAll(".sheet details")) fold.open = true;

// Once an option is changed the sheet is not what was asked for, so it goes until it is laid out again.
const form = document.querySelector("form.screen-only");
form.addEventListener("change", () => {
  for (const old of document.querySelectorAll(".sheet, [data-print]")) old.hidden = true;
  form.querySelector("button").classList.add("primary");
});
