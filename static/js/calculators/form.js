// The form as a view of the state: reads its controls, and swaps in the parts that the server has drawn.
import { typeset } from "../core/math.js";

const NOT_FIELDS = ["table", "file", "csrf_token", "title"];
const UNFINISHED = ".expression:not(.entered)";
const RESULT_PARTS = ["results", "more"];

export function readFields(form) {
  const fields = {};
  for (const control of form.querySelectorAll("input[name], select[name], textarea[name]")) {
    if (NOT_FIELDS.includes(control.name) || control.disabled || control.matches(UNFINISHED)) continue;
    fields[control.name] ??= [];
    if (control.name === "steps") fields.steps.push(control.defaultValue); // not what is still being typed
    else if (control.type !== "checkbox" || control.checked) fields[control.name].push(control.value);
  }
  return fields;
}

export function parse(html) {
  return Object.assign(document.createElement("template"), { innerHTML: html }).content;
}

/** Shows a reply. If the state has moved on since it was asked for, its controls would undo that, and are left out. */
export function showReply(form, reply, state, isCurrent) {
  const results = reply.querySelector(".results");
  // Under the results stands the dock, which must not jump away while a number is half typed.
  if (results?.matches("[data-failed]") && form.matches(".guided")) {
    results.style.minHeight = `${Math.min(form.querySelector(".results").offsetHeight, innerHeight)}px`;
  }
  for (const part of reply.querySelectorAll("[data-part]")) {
    if (!isCurrent && !RESULT_PARTS.includes(part.dataset.part)) continue;
    foldSections(part, state);
    replace(form.querySelector(`[data-part=${part.dataset.part}]`), part);
  }
  if (isCurrent && results) showReason(form, reply.querySelector(".reason"));
  form.querySelector(".dock").classList.toggle("empty", !form.querySelector(".dock .control"));
  typeset(form);
  form.dispatchEvent(new Event("updated"));
}

/** Reports and files are made from the sections whose markers the form sends. */
function foldSections(part, state) {
  for (const opener of part.querySelectorAll("[data-section] > [name=open]")) {
    opener.parentNode.open = state.fields.open?.includes(opener.value) ?? false;
    opener.disabled = !opener.parentNode.open;
  }
}

/** Stands a reason beside its field, unfolded, and brings it on screen when it is news. */
export function showReason(form, reason) {
  const isNews = reason?.textContent !== form.dataset.reason;
  form.dataset.reason = reason?.textContent ?? "";
  for (const old of form.querySelectorAll(".reason")) old.remove();
  for (const control of form.querySelectorAll("[data-field]")) {
    const isAtFault = control.dataset.field === reason?.dataset.about;
    control.classList.toggle("invalid", isAtFault);
    control.querySelector("select, [type=text]")?.setAttribute("aria-invalid", isAtFault);
    if (!isAtFault) continue;
    control.after(reason);
    if (!isNews) continue;
    for (let fold = control.closest("details"); fold; fold = fold.parentNode.closest("details")) fold.open = true;
    if (!document.activeElement.matches(".cells input, [name=table]")) reason.scrollIntoView({ block: "nearest" });
  }
}

const isUnfinishedStep = (box) => box.name === "steps" && box.value !== box.defaultValue;

// Gives the focus, the caret and any unfinished text to the new twin of the element that had them.
function replace(old, fresh) {
  const active = old.contains(document.activeElement) ? document.activeElement : null;
  if (old.querySelector("[data-stays-open][open]")) fresh.querySelector("[data-stays-open]")?.toggleAttribute("open", true);
  old.replaceWith(fresh);
  if (!active) return;
  const section = active.closest("[data-section]")?.dataset.section;
  const scope = (section && fresh.querySelector(`[data-section="${section}"]`)) || fresh;
  const twin = [...scope.querySelectorAll(active.tagName)].find(
    (other) => other.name === active.name && other.type === active.type && other.dataset.row === active.dataset.row &&
      (active.type !== "checkbox" || other.value === active.value),
  );
  twin?.focus({ preventScroll: true });
  if (!twin || active.type !== "text") return;
  if (active.name === "title" || active.matches(UNFINISHED) || isUnfinishedStep(active)) twin.value = active.value;
  twin.setSelectionRange(active.selectionStart, active.selectionEnd);
}
