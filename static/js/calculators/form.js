// The form as a view of the state: reads its controls, and swaps in the parts that the server has drawn.
import { typeset } from "../core/math.js";
import { BelowScreen } from "./below-screen.js";
import { swap, UNFINISHED } from "./swap.js";

const NOT_FIELDS = ["table", "file", "csrf_token", "title"];
const RESULT_PARTS = ["results", "more"];
/** For each form, what its last reply has left for later. */
const lagging = new WeakMap();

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
  lagging.get(form)?.catchUp();
  const below = new BelowScreen(form);
  lagging.set(form, below);
  const results = reply.querySelector(".results");
  // Under the results stands the dock, which must not jump away while a number is half typed.
  if (results?.matches("[data-failed]")) {
    results.style.minHeight = `${Math.min(form.querySelector(".results").offsetHeight, innerHeight)}px`;
  }
  const inUse = form.querySelector(".section-inputs.in-use");
  const top = inUse?.contains(document.activeElement) ? inUse.getBoundingClientRect().top : null;
  const isReshaped = isCurrent && reply.querySelector("[data-part=dock]");
  const postpone = (block, update) => below.postpone(block, update);
  for (const part of reply.querySelectorAll("[data-part]")) {
    if (!isCurrent && !RESULT_PARTS.includes(part.dataset.part)) continue;
    foldSections(part, state);
    swap(form.querySelector(`[data-part=${part.dataset.part}]`), part, isReshaped ? {} : { held: inUse, postpone });
  }
  if (isCurrent && results) showReason(form, reply.querySelector(".reason"));
  form.querySelector(".dock").classList.toggle("empty", !form.querySelector(".dock .control"));
  if (top !== null && inUse.isConnected) scrollBy(0, inUse.getBoundingClientRect().top - top);
  form.dispatchEvent(new Event("updated"));
  if (below.isExposed) below.catchUp();
  typeset(form, { fleeting: true });
  requestAnimationFrame(() => requestAnimationFrame(() => below.catchUp() && typeset(form, { fleeting: true })));
}

// No frame comes between a reply and a print that follows it at once, or one that is made from a hidden tab.
addEventListener("beforeprint", () => {
  for (const form of document.forms) if (lagging.get(form)?.catchUp()) typeset(form);
});

/** Reports and files are made from the sections whose markers the form sends. A button is sent only when pressed. */
export function markFold(opener) {
  opener.disabled = opener.type === "hidden" && !opener.parentNode.open;
}

function foldSections(part, state) {
  for (const opener of part.querySelectorAll("[data-section]:not([data-mistyped]) > [name=open]")) {
    opener.parentNode.open = state.fields.open?.includes(opener.value) ?? false;
    markFold(opener);
  }
  for (const question of part.querySelectorAll(".question")) question.open = Boolean(question.querySelector("[data-section][open]"));
}

export function foldDock(form, isFolded) {
  form.querySelector(".dock").classList.toggle("folded", isFolded);
  form.querySelector(".dock-handle")?.setAttribute("aria-expanded", !isFolded);
}

/** Stands a reason beside its field, unfolded, and brings it on screen when it is news. */
export function showReason(form, reason) {
  const isNews = reason?.textContent !== form.dataset.reason;
  form.dataset.reason = reason?.textContent ?? "";
  for (const old of form.querySelectorAll(".reason")) old.remove();
  for (const control of form.querySelectorAll("[data-field]")) {
    const isAtFault = control.dataset.field === reason?.dataset.about;
    control.classList.toggle("invalid", isAtFault);
    const box = control.querySelector("select, [type=text]");
    if (isAtFault) box?.setAttribute("aria-invalid", "true");
    else box?.removeAttribute("aria-invalid");
    if (!isAtFault) continue;
    control.after(reason);
    if (!isNews) continue;
    if (control.closest(".dock")) foldDock(form, false);
    for (let fold = control.closest("details"); fold; fold = fold.parentNode.closest("details")) fold.open = true;
    if (!document.activeElement.matches(".cells input, [name=table]")) reason.scrollIntoView({ block: "nearest" });
  }
}
