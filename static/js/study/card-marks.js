// Notes and suspensions, sent through the outbox like grades, so that they too work with no signal.
import { renewKeptPage } from "./offline.js";
import { events, flush, pending, send } from "./outbox.js";

const TYPING_PAUSE_MS = 800;
const unsent = new Map();
let timer;
let keptPageIsOld = pendingMarks().length > 0;

export function changeMark(card, change) {
  keptPageIsOld = true;
  send("PATCH", `marks/${card}`, change);
}

/** The changes that have not reached the server, and so are not in a page that came from it. */
export function pendingMarks() {
  return pending().filter(({ path }) => path.startsWith("marks/")).map(({ path, body }) => [path.slice("marks/".length), body]);
}

function sendNotes() {
  for (const [card, note] of unsent) changeMark(card, { note });
  unsent.clear();
}

document.addEventListener("input", ({ target }) => {
  const card = target.closest("[data-note]")?.dataset.note;
  if (!card) return;
  unsent.set(card, target.value);
  clearTimeout(timer);
  timer = setTimeout(sendNotes, TYPING_PAUSE_MS);
});
for (const stopped of ["change", "visibilitychange"]) {
  document.addEventListener(stopped, () => {
    sendNotes();
    if (keptPageIsOld) flush();
  });
}

// A change that has been sent is no longer pending, so the page kept for offline study must be fetched with it.
events.addEventListener("change", ({ detail }) => {
  const isTyping = !document.hidden && document.activeElement?.matches("[data-note]");
  if (detail.state !== "sent" || !keptPageIsOld || isTyping) return;
  keptPageIsOld = false;
  renewKeptPage();
});
