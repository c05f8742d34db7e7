// Tells the student about grades that have not reached the server, and keeps signing out from losing them.
import { events, flush } from "./outbox.js";

const notice = (state) => document.querySelector(`#outbox [data-state="${state}"]`);

function show(state, detail) {
  notice(state).hidden = false;
  notice(state).querySelector("b")?.replaceChildren(detail);
}

events.addEventListener("change", ({ detail }) => {
  for (const state of ["waiting", "signed-out", "unstored"]) notice(state).hidden = true;
  if (detail.state === "sent") notice("cannot-leave").hidden = true;
  else show(detail.state, detail.waiting);
});
events.addEventListener("refused", ({ detail }) => show("refused", detail));

async function leave(event) {
  event.preventDefault();
  if (await flush()) {
    event.target.submit();
  } else {
    show("cannot-leave");
    notice("cannot-leave").scrollIntoView({ block: "center" });
  }
}
for (const form of document.querySelectorAll("#sign-out, #delete-account")) form.addEventListener("submit", leave);

flush();
