// What a student does to a card, as requests for the outbox and back again.
import { stamp } from "./clock.js";
import { newId } from "../core/ids.js";
import { sinceThisPage } from "./journal.js";
import { send } from "./outbox.js";

export const AGAIN = 1;

/** The grade that was pressed in a form made by the `grades` template macro. */
export function gradeIn(form, rating) {
  const { card, correction, mode } = form.elements;
  const missed = new FormData(form).getAll("missed_points");
  const grade = { id: newId(), card: card.value, rating, mode: mode.value, correction: Number(correction.value) };
  return missed.length ? { ...grade, missed_points: missed } : grade;
}

export const giveGrade = (grade) => send("POST", "reviews", { ...grade, at: grade.at ?? stamp() });
/** `answer` is the detail of a `check-answered` event, with the `reason` for asking it. Returns its id, for `undoGrade`. */
export function answerCheck(answer, id = newId()) {
  send("POST", "check-answers", { ...answer, id, at: stamp() });
  return id;
}

export const undoGrade = (id) => send("DELETE", `reviews/${id}`);
export const setSuspended = (card, suspended) => send("PATCH", `marks/${card}`, { suspended, at: stamp() });
export const editNote = (card, was, note) => send("PATCH", `marks/${card}`, { note, note_was: was, id: newId() });

/** Its `kind` is grade, check, undo, suspend, restore or note. */
export function actionOf({ method, path, body }) {
  const name = path.split("/")[1];
  if (path === "check-answers") return { ...body, kind: "check", review: body.id, grade: body.review, at: Date.parse(body.at) };
  if (method === "POST") return { ...body, kind: "grade", review: body.id, at: Date.parse(body.at) };
  if (method === "DELETE") return { kind: "undo", review: name };
  if (body.note !== undefined) return { kind: "note", card: name, note: body.note };
  return { kind: body.suspended ? "suspend" : "restore", card: name };
}

/** What has been done in this browser that this page may not reflect, oldest first. */
export const recentActions = () => sinceThisPage().map(actionOf);

/** The grades among the actions that none of them undoes. */
export function standingGrades(actions) {
  const undone = new Set(actions.filter(({ kind }) => kind === "undo").map(({ review }) => review));
  return actions.filter(({ kind, review }) => kind === "grade" && !undone.has(review));
}
