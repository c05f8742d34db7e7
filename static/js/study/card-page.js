// A card's own page. Its suspension goes through the outbox, so the cards kept for offline study know of it.
import { recentActions, setSuspended } from "./actions.js";
import "./notes.js";

const form = document.querySelector(".suspend");
const button = form.querySelector("button");
const card = document.querySelector("[data-note]").dataset.note;
const DOUBLE_TAP_MS = 500;
let pressedAt = -Infinity;

function show(suspended) {
  if (button.value === String(suspended)) [button.textContent, button.dataset.other] = [button.dataset.other, button.textContent];
  button.value = String(!suspended);
  document.getElementById("suspension").hidden = !suspended;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.timeStamp - pressedAt < DOUBLE_TAP_MS) return;
  pressedAt = event.timeStamp;
  setSuspended(card, button.value === "true");
  show(button.value === "true");
});

for (const action of recentActions()) {
  if (action.card === card && ["suspend", "restore"].includes(action.kind)) show(action.kind === "suspend");
}
