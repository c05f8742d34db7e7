// Tells the student about changes that have not reached the server, and keeps signing out from losing them.
import { actionOf, standingGrades, undoGrade } from "./actions.js";
import { adopted } from "./guest.js";
import { pending } from "./journal.js";
import { markKeptPageOld, renewKeptPage } from "./offline.js";
import { events, flush, serverAnswers } from "./outbox.js";

const notice = (state) => document.querySelector(`#outbox [data-state="${state}"]`);

function show(state, detail) {
  notice(state).hidden = false;
  if (detail) notice(state).querySelector("b").textContent = detail;
}

// A note counts once however often it was saved, and an undone grade is no longer a grade.
function showCounts(state) {
  const actions = pending().map(([, request]) => actionOf(request));
  const distinct = (...kinds) => new Set(actions.filter(({ kind }) => kinds.includes(kind)).map(({ card, review }) => card ?? review)).size;
  const counts = { grades: standingGrades(actions).length, notes: distinct("note"), others: distinct("undo", "suspend", "restore") };
  for (const part of notice(state).querySelectorAll("[data-count]")) {
    part.hidden = !counts[part.dataset.count];
    part.querySelector("b").textContent = counts[part.dataset.count];
  }
  show(state);
}

events.addEventListener("change", ({ detail: state }) => {
  for (const other of ["waiting", "signed-out", "unstored"]) notice(other).hidden = true;
  if (state === "sent") notice("cannot-leave").hidden = true;
  else showCounts(state);
});
events.addEventListener("refused", ({ detail }) => show("refused", detail));
events.addEventListener("delivered", markKeptPageOld);
document.addEventListener("submit", (event) => event.defaultPrevented || (event.target.method === "post" && markKeptPageOld()));

if (adopted.length) show("adopted", adopted.length);
notice("adopted").querySelector("button").addEventListener("click", async () => {
  adopted.forEach(undoGrade);
  notice("adopted").hidden = true;
  if (await flush()) location.reload();
});

function stay(reason) {
  show(reason);
  notice(reason).scrollIntoView({ block: "center" });
}

async function leave(event) {
  event.preventDefault();
  notice("no-signal").hidden = true;
  if (!(await flush())) return stay("cannot-leave");
  if (!(await serverAnswers())) return stay("no-signal");
  event.target.submit();
}
for (const form of document.querySelectorAll("#sign-out, #delete-account")) form.addEventListener("submit", leave);

flush().then(() => document.getElementById("study") || renewKeptPage());
