// Puts a part that the server has drawn in place of the old one, without disturbing what the student is doing in it.
import { carrySearches } from "./column-picker.js";
import { patch } from "./patch.js";

export const UNFINISHED = ".expression:not(.entered)";
const isUnfinishedStep = (box) => box.name === "steps" && box.value !== box.defaultValue;

/** `held` is an element of `old` that stays in the page, or a slider would slip from under the finger. See `patch`. */
export function swap(old, fresh, { held, postpone }) {
  for (const fold of old.querySelectorAll("[data-stays-open][open]")) {
    const twins = [...fresh.querySelectorAll("[data-stays-open]")];
    twins.find((twin) => twin.dataset.staysOpen === fold.dataset.staysOpen)?.toggleAttribute("open", true);
  }
  const active = old.contains(document.activeElement) ? document.activeElement : null;
  const scope = active?.closest("[data-section], .question");
  const twin = old.contains(held) && fresh.querySelector(`[data-inputs="${held.dataset.inputs}"]`);
  const goOnSearching = carrySearches(old);
  patch(old, fresh, twin ? { held, twin, postpone } : { postpone });
  goOnSearching();
  if (active && !active.isConnected) handFocus(active, scope, old);
}

// Gives the focus, the caret and any unfinished text to the new twin of the element that had them.
function handFocus(active, oldScope, part) {
  const keyOf = (fold) => fold?.dataset.section ?? fold?.dataset.staysOpen;
  const scope = [...part.querySelectorAll("[data-section], .question")].find((fold) => keyOf(fold) === keyOf(oldScope)) ?? part;
  const placeOf = (control) => [control.closest("[data-field]")?.dataset.field, Boolean(control.closest(".options"))].join();
  const isTwin = (other) =>
    other.type === active.type && other.id === active.id && other.dataset.row === active.dataset.row &&
    placeOf(other) === placeOf(active) && (active.type === "checkbox" ? other.value === active.value : other.name === active.name);
  const twin = [...scope.querySelectorAll(active.tagName)].find(isTwin);
  twin?.focus({ preventScroll: true });
  if (!twin || !["text", "search"].includes(active.type)) return;
  if (active.name === "title" || active.matches(UNFINISHED) || isUnfinishedStep(active)) twin.value = active.value;
  twin.setSelectionRange(active.selectionStart, active.selectionEnd);
}
