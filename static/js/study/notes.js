// Notes go through the outbox with the text that they were made from, so the server can keep two devices' edits.
import { actionOf, editNote, recentActions } from "./actions.js";
import { pending } from "./journal.js";
import { events } from "./outbox.js";

const TYPING_PAUSE_MS = 800;
let timer;

const boxes = () => [...document.querySelectorAll("[data-note]")];

function fill(box, note) {
  const afterCaret = box.value.length - box.selectionEnd;
  box.value = box.form.elements.note_was.value = note;
  const caret = Math.max(note.length - afterCaret, 0);
  if (box === document.activeElement) box.setSelectionRange(caret, caret);
  if (note) box.closest("details").open = true;
}

export function sendNotes() {
  for (const box of boxes()) {
    const was = box.form.elements.note_was;
    if (box.value === was.value) continue;
    editNote(box.dataset.note, was.value, box.value);
    was.value = box.value;
  }
}

/** Shows the notes that are newer than the page. */
export function showNotes() {
  const latest = new Map(recentActions().filter(({ kind }) => kind === "note").map(({ card, note }) => [card, note]));
  for (const box of boxes()) {
    const note = latest.get(box.dataset.note) ?? box.value;
    if (note !== box.value) fill(box, note);
  }
}

document.addEventListener("input", ({ target }) => {
  if (!target.matches("[data-note]")) return;
  clearTimeout(timer);
  timer = setTimeout(sendNotes, TYPING_PAUSE_MS);
});
for (const stopped of ["change", "visibilitychange"]) document.addEventListener(stopped, sendNotes);
addEventListener("pagehide", sendNotes);

// The server's text has another device's lines too. It is shown unless the student has typed on.
events.addEventListener("delivered", ({ detail: { request, answer } }) => {
  const { kind, card, note } = actionOf(request);
  const box = boxes().find(({ dataset }) => dataset.note === card);
  const hasNewer = pending().some(([, other]) => other.path === request.path);
  if (kind === "note" && box?.value === note && !hasNewer && answer.note !== note.trim()) fill(box, answer.note);
});

// A tab that went on from its older text would have that text kept beside the other tab's.
addEventListener("storage", ({ key }) => {
  if (key?.includes(":outbox:") && boxes().every((box) => box.value === box.form.elements.note_was.value)) showNotes();
});

sendNotes(); // on a slow connection the student may have typed before this script came
showNotes();
