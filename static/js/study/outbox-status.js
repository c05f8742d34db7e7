// Tells the student about changes that have not reached the server, and keeps signing out from losing them.
import { forgetKeptPages } from "../core/storage.js";
import { actionOf, standingGrades, undoGrade } from "./actions.js";
import { adoptedReviews, settleAdopted } from "./guest.js";
import { pending } from "./journal.js";
import { markKeptPageOld, renewKeptPage } from "./offline.js";
import { events, flush, serverAnswers } from "./outbox.js";
import { keepRefusedNote } from "./refused-notes.js";

const notice = (state) => document.querySelector(`#outbox [data-state="${state}"]`);

function show(state, detail) {
  notice(state).hidden = false;
  if (detail) notice(state).querySelector("b").textContent = detail;
}

// A note counts once however often it was saved, and an undone grade is no longer a grade.
function showCounts(state) {
  const actions = pending().map(([, request]) => actionOf(request));
  const distinct = (...kinds) => new Set(actions.filter(({ kind }) => kinds.includes(kind)).map(({ card, review }) => card ?? review)).size;
  const checks = actions.filter(({ kind }) => kind === "check").length;
  const counts = { grades: standingGrades(actions).length, notes: distinct("note"), others: distinct("undo", "suspend", "restore") + checks };
  for (const part of notice(state).querySelectorAll("[data-count]")) {
    part.hidden = !counts[part.dataset.count];
    part.querySelector("b").textContent = counts[part.dataset.count];
  }
  show(state);
}

events.addEventListener("change", ({ detail: state }) => {
  for (const other of ["waiting", "no-room", "signed-out", "unstored"]) notice(other).hidden = true;
  if (state === "sent") notice("cannot-leave").hidden = true;
  else showCounts(state);
});
let refusedNotes = 0;
events.addEventListener("refused", ({ detail: { request, message } }) => {
  if (keepRefusedNote(request, message)) refusedNotes++;
  else show("refused", message);
});
// The kept page has the Study page's cards already, and is renewed when they are done.
const isStudyPage = Boolean(document.getElementById("study"));
if (!isStudyPage) events.addEventListener("delivered", markKeptPageOld);
document.addEventListener("submit", (event) => event.defaultPrevented || (event.target.method === "post" && markKeptPageOld()));

if (adoptedReviews().length) show("adopted", adoptedReviews().length);
notice("adopted").addEventListener("click", async ({ target }) => {
  if (!target.matches("button")) return;
  const areOthers = target.value === "others";
  if (areOthers) adoptedReviews().forEach(undoGrade);
  settleAdopted();
  notice("adopted").hidden = true;
  if (areOthers && (await flush())) location.reload();
});

function stay(reason) {
  show(reason);
  notice(reason).scrollIntoView({ block: "center" });
}

async function leave(event) {
  event.preventDefault();
  notice("no-signal").hidden = true;
  const refusedBefore = refusedNotes;
  // A full server may take nothing for days, and an ended sign-in never will. What waits outlasts signing out, and
  // nobody else is shown it.
  if (!(await flush()) && notice("no-room").hidden && notice("signed-out").hidden) return stay("cannot-leave");
  if (!(await serverAnswers())) return stay("no-signal");
  // The question about what signing out deletes came too early to name this note.
  if (refusedNotes > refusedBefore) return document.getElementById("refused-notes").scrollIntoView({ block: "center" });
  event.target.submit();
}
for (const form of document.querySelectorAll("#sign-out, #delete-account")) form.addEventListener("submit", leave);
// Before the next person's first page, which the service worker would replace with the kept one if the server were slow.
document.querySelector("[data-signs-in]")?.addEventListener("submit", forgetKeptPages);

flush().then(() => isStudyPage || renewKeptPage());
