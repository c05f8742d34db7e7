// Turns what the student does to the form's controls into changes of the state.
import { config } from "../core/page.js";
import { foldDock, markFold, readFields } from "./form.js";
import { redrawn, withFields } from "./state.js";

/** The table's panel and the list of steps deal with these. */
const DATA_CONTROLS = ["table", "file", "data", "sheet", "encoding", "steps"];

export function watchControls(page) {
  const { form } = page;

  function take(control) {
    const { name } = control;
    control.classList.toggle("entered", control.matches(".expression"));
    form.querySelector(".in-use")?.classList.remove("in-use");
    control.closest(".section-inputs")?.classList.add("in-use");
    const changed = withFields(page.state, { [name]: readFields(form)[name] });
    page.set(control.matches(".expression") ? redrawn(changed) : changed, "setting");
  }

  form.addEventListener("input", ({ target }) => {
    const control = target.closest(".slider") ? syncSlider(target) : target;
    if (control.name === "title") page.set(withFields(page.state, { title: [control.value] }), "note");
    else if (control.matches(".expression")) control.classList.remove("entered");
    else if (control.name && !DATA_CONTROLS.includes(control.name)) take(control);
  });
  // The keyboard reaches a slider's box, and moves the slider from there.
  form.addEventListener("keydown", (event) => {
    const step = { ArrowUp: "stepUp", ArrowDown: "stepDown" }[event.key];
    const range = step && event.target.closest(".slider label")?.parentNode.querySelector("[type=range]");
    if (!range) return;
    event.preventDefault();
    range[step]();
    range.dispatchEvent(new Event("input", { bubbles: true }));
  });
  // A box that a reply is removing also reports a change, of text that is not finished.
  form.addEventListener("change", ({ target }) => target.matches(".expression") && queueMicrotask(() => target.isConnected && take(target)));

  form.addEventListener("submit", (event) => {
    const { submitter } = event;
    if (submitter?.matches("[formaction]:not([data-in-place])") || event.defaultPrevented) return;
    event.preventDefault();
    const isAnswer = submitter?.name && submitter.name !== "open";
    const box = document.activeElement;
    if (box.matches(".expression") && box.value) take(box);
    // The answer comes under the box, which may be at the foot of the screen.
    box.closest(".section-inputs")?.closest("[data-section]").scrollIntoView();
    page.set(isAnswer ? redrawn(withFields(page.state, { [submitter.name]: [submitter.value] })) : page.state, "data");
  });

  form.querySelector(".dock-handle")?.addEventListener("click", () => foldDock(form, !form.querySelector(".dock.folded")));

  function takeFold(fold) {
    // What cannot be seen is not calculated, and does not go into a report.
    if (fold.matches(".question:not([open])")) for (const inner of fold.querySelectorAll("[data-section]")) inner.open = false;
    const opener = fold.dataset.section && fold.querySelector(":scope > [name=open]");
    const opened = page.state.fields.open ?? [];
    if (!opener || opened.includes(opener.value) === fold.open) return;
    const open = fold.open ? [...opened, opener.value] : opened.filter((name) => name !== opener.value);
    const handsOverInputs = form.querySelector(`.borrowed [href="#${fold.id}"]`);
    page.set(withFields(page.state, { open }), fold.open || handsOverInputs ? "section" : "note");
    markFold(opener);
  }
  form.addEventListener("toggle", ({ target }) => takeFold(target), true);
  // On a slow connection a section may be opened before this script has come.
  form.querySelectorAll("[data-section]").forEach(takeFold);
}

/** Gives the slider's box, which holds its value. */
function syncSlider(changed) {
  const [box, range] = changed.closest(".slider").querySelectorAll("input");
  const logarithmic = "log" in range.dataset;
  if (changed === range) {
    const value = logarithmic ? Number((10 ** range.value).toPrecision(2)) : Number(range.value);
    // Not `toLocaleString`, whose first call loads the language's data and holds up the first move.
    box.value = String(value).replace(".", config.decimalMark);
  } else {
    const value = Number(box.value.replace(",", ".").replace("−", "-"));
    if (box.value && Number.isFinite(value)) range.value = logarithmic ? Math.log10(value) : value;
  }
  return box;
}
