// A ticket's check is marked in place, and its answer reaches the server before the next page is asked for.
import { answerCheck } from "./actions.js";
import { flush } from "./outbox.js";
import { secondsSpent } from "./stopwatch.js";

const onward = document.getElementById("onward");

addEventListener("check-answered", ({ detail }) => {
  const { id, answered } = onward.dataset; // no id, if an earlier answer stands
  if (id) {
    answerCheck({ ...detail, reason: "ticket", seconds: secondsSpent() }, id);
    document.getElementById("lapse").hidden = detail.right;
  }
  Object.assign(onward, { className: "button primary", textContent: answered }).focus({ preventScroll: true });
  onward.scrollIntoView({ block: "nearest" });
});

// With no signal the page stays, and says that the answer is waiting.
onward.addEventListener("click", async (event) => {
  event.preventDefault();
  if ((await flush()) || navigator.onLine) location.assign(onward.href);
  else document.getElementById("outbox").scrollIntoView();
});
