// The quick pass's marks are one list in this browser, whichever chapters they were given in.
// A step is a mark {card, correction, known}, or {cleared} with the cards to ask anew. So Undo takes back either.
import { now } from "./clock.js";
import { Shelf } from "../core/storage.js";

const MARKS_LAST_MS = 3 * 24 * 3600 * 1000; // or a pass that was begun weeks ago would skip the weakest cards
const shelf = new Shelf("quick-pass");

export const liveSteps = () => (shelf.get("steps") ?? []).filter((step) => now() - step.at < MARKS_LAST_MS);
export const keepSteps = (steps) => shelf.put("steps", steps);

/** The latest mark of each card that has not been cleared since. */
export function standingMarks(steps = liveSteps()) {
  const latest = new Map();
  for (const step of steps) {
    if (step.cleared) step.cleared.forEach((card) => latest.delete(card));
    else latest.set(step.card, step);
  }
  return [...latest.values()];
}
