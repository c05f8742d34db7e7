// Whether a page of cards is still true, by the server's fingerprints of what it was made from.
import { actionOf } from "./actions.js";
import { since } from "./journal.js";

/** Whether all that has changed since `madeAt` was done in this browser, which a page allows for by itself. */
export function onlyOwnChanges(made, current, madeAt) {
  const own = new Set(since(madeAt).map((request) => actionOf(request).card));
  return Object.keys({ ...made, ...current }).every((name) => made[name] === current[name] || own.has(name));
}
