// Grades given in this browser. A page may be older than they are, so they are also kept in a short journal.
import { newId, send, tick } from "./outbox.js";
import { Shelf } from "../core/storage.js";

export const AGAIN = 1;
const journal = new Shelf("grades");
const keyOf = (grade) => `${grade.at}-${grade.id}`;

/** Records the grade that was pressed in a form made by the `grades` template macro. */
export function giveGrade(form, rating) {
  const { card, correction, mode } = form.elements;
  const grade = { id: newId(), card: card.value, rating, mode: mode.value, correction: Number(correction.value), at: new Date(tick()).toISOString() };
  if (grade.mode === "study") journal.put(keyOf(grade), grade);
  send("POST", "reviews", grade);
  return grade;
}

export function undoGrade(grade) {
  journal.remove(keyOf(grade));
  send("DELETE", `reviews/${grade.id}`);
}

/** The grades since `start` that are not among the `known` ids, oldest first. Earlier ones are forgotten. */
export function gradesSince(start, known) {
  for (const [key, grade] of journal.entries()) if (new Date(grade.at) < start) journal.remove(key);
  return journal.entries().map(([, grade]) => grade).filter((grade) => !known.has(grade.id));
}
