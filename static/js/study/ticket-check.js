// A ticket's check is marked in place, and its answer reaches the server before the next page is asked for.
import { answerCheck } from "./actions.js";
import "./check.js";
import { pending } from "./journal.js";
import { events, flush } from "./outbox.js";
import { secondsSpent } from "./stopwatch.js";
import "./ticket-draft.js";

const onward = document.getElementById("onward");
const lapse = document.getElementById("lapse");
const { id, answered } = onward.dataset; // no id, if an earlier answer stands
const isThisCheck = (request) => Boolean(id) && request.body?.id === id;

addEventListener("check-answered", ({ detail }) => {
  if (id) {
    answerCheck({ ...detail, reason: "ticket", seconds: secondsSpent() }, id);
    lapse.hidden = detail.right;
  }
  Object.assign(onward, { className: "button primary", textContent: answered }).focus({ preventScroll: true });
  onward.scrollIntoView({ block: "nearest" });
});

// An earlier answer may have been on its way when this page was made, or given in another tab since.
events.addEventListener("delivered", ({ detail: { request, answer } }) => {
  if (!isThisCheck(request) || request.body.right === answer.right) return;
  const note = document.getElementById("first-answer");
  lapse.before(Object.assign(note, { hidden: false, textContent: note.dataset[answer.right] }));
  lapse.hidden = true;
});

// While the answer waits, the result would still count its point. So the page stays, and says that it is waiting.
onward.addEventListener("click", async (event) => {
  event.preventDefault();
  await flush();
  if (pending().some(([, request]) => isThisCheck(request))) document.getElementById("outbox").scrollIntoView();
  else location.assign(onward.href);
});
