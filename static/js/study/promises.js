// When a card returns. Only the server knows, so with no answer from it nothing is promised.
import { flush } from "./outbox.js";
import { config } from "../core/page.js";

const latestAsked = new WeakMap();

export function showIntervals(form, intervals = []) {
  form.querySelectorAll("small").forEach((label, position) => (label.textContent = intervals[position] ?? ""));
}

/** Puts the true intervals on a form's grades. Resolves to the server's answer, or null if there is none or a newer. */
export async function renewPromises(form) {
  const ask = () => fetch(`${config.root}study/cards/${form.elements.card.value}?lang=${document.documentElement.lang}`);
  const asking = flush().then(async (allSent) => (allSent ? (await ask()).json() : null)).catch(() => null);
  latestAsked.set(form, asking);
  const answer = await asking;
  if (latestAsked.get(form) !== asking) return null;
  showIntervals(form, answer?.intervals);
  return answer;
}

/** Calls back when the student returns to this page, perhaps from another device, or the signal does. */
export function onReturn(callback) {
  for (const event of ["focus", "online"]) addEventListener(event, callback);
  document.addEventListener("visibilitychange", () => document.hidden || callback());
}
