// The checks of the Study page. Choices and steps come with the page; the others are fetched before their turn.
import { fetchCheck } from "./check-fetching.js";

const nameOf = ({ card, name }) => `${card}/${name}`;
const widgets = new Map();
const fetching = new Set();
const unfetched = new Set();
const postponed = new Set();
const carried = document.getElementById("checks")?.content.querySelectorAll(".quiz") ?? [];
for (const widget of [...document.querySelectorAll("#stage .quiz"), ...carried]) widgets.set(nameOf(widget.dataset), widget.cloneNode(true));

async function fetchWidget(name, onChange) {
  fetching.add(name);
  const widget = await fetchCheck(name);
  fetching.delete(name);
  if (widget) widgets.set(name, widget);
  else if (unfetched.has(name)) return;
  else unfetched.add(name);
  onChange();
}

/** Whether it cannot be asked now, and is not just on its way. */
export function isOutOfReach(check) {
  const name = nameOf(check);
  const widget = widgets.get(name);
  return postponed.has(name) || (widget ? !navigator.onLine && widget.dataset.kind === "formula" : unfetched.has(name));
}

/** Those of the checks that can be asked now. The rest stay owed, and `onChange` is called as each comes or first fails to. */
export function atHand(checks, onChange) {
  for (const name of checks.map(nameOf)) if (!widgets.has(name) && !fetching.has(name)) fetchWidget(name, onChange);
  return checks.filter((check) => widgets.has(nameOf(check)) && !isOutOfReach(check));
}

export const postpone = (check) => postponed.add(nameOf(check));

/** `begun` is a widget that the student may have typed in already. */
export function frameOf(check, begun) {
  const frame = document.importNode(document.getElementById("follow-up").content.firstElementChild, true);
  const widget = begun && nameOf(begun.dataset) === nameOf(check) ? begun : document.importNode(widgets.get(nameOf(check)), true);
  frame.querySelector(`[data-reason]:not([data-reason="${check.reason}"])`).remove();
  widget.append(frame.querySelector(".later")); // after the widget's error, which shows it if the server is silent
  frame.firstElementChild.after(widget);
  return frame;
}

export function showOutcome(frame, right) {
  frame.querySelector(".comes-back").hidden = right;
  frame.querySelector(".onward").hidden = false;
  frame.querySelector(right ? ".verdict" : ".comes-back").scrollIntoView({ block: "nearest" });
}
