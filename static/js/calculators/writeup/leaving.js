// Signing out deletes the report from this browser, so it asks first.
import { sizes, watchOtherPages } from "./store.js";

const note = document.getElementById("writeup-left");
const look = () => sizes().then(({ entries, pins }) => (note.hidden = !entries && !pins));

function ask(event) {
  if (event.target.id !== "sign-out" || note.hidden || confirm(note.dataset.question)) return;
  event.preventDefault();
  event.stopPropagation();
}

document.addEventListener("submit", ask, true);
watchOtherPages(look);
look();
