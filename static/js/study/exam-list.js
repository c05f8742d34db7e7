// Making a list loses nothing: ticks go to the draft as they are made, and what has not got there waits on the device.
import { Shelf } from "../core/storage.js";

const shelf = new Shelf("list");
const list = document.getElementById("list");
const boxes = [...document.querySelectorAll("[name=tick]")];
const sameLines = (text) => text.replaceAll("\r\n", "\n");
const page = location.pathname.replace(/\/ticks$/, "");

// A form has been taken only once another page follows it. Kept longer, it would fill the next new question.
const sentFrom = shelf.get("sent");
shelf.remove("sent");
if (sentFrom && sentFrom !== page) {
  for (const [key] of shelf.entries()) if (key.startsWith(`${sentFrom}#`)) shelf.remove(key);
}
(list ?? document.querySelector("[data-kept]")?.form)?.addEventListener("submit", () => shelf.put("sent", page));

// Typing is put back only over the text that it was typed over.
for (const field of document.querySelectorAll("[data-kept]")) {
  const key = `${page}#${field.name}`;
  const over = sameLines(field.defaultValue);
  const kept = shelf.get(key);
  if (kept?.over === over) field.value = kept.typed;
  else shelf.remove(key);
  field.addEventListener("input", () => shelf.put(key, { over, typed: field.value }));
}

// The ticks that differ from the server's, which its hidden `was` fields hold.
const unsentKey = `${page}#ticks`;
const wasFields = () => new Map([...document.querySelectorAll("[name=was]")].map((field) => [field.value, field]));

function unsent() {
  const was = wasFields();
  return boxes.filter((box) => box.checked !== was.has(box.value)).map((box) => [box.value, box.checked]);
}

function keepUnsent() {
  if (unsent().length) shelf.put(unsentKey, unsent());
  else shelf.remove(unsentKey);
}

let sending = false;

async function send() {
  const changes = unsent();
  if (sending || !changes.length) return;
  sending = true;
  const body = new URLSearchParams([["quietly", ""], ...changes.map(([pair, on]) => [on ? "tick" : "was", pair])]);
  const headers = { "X-CSRFToken": list.elements.csrf_token.value };
  const reply = await fetch(list.action, { method: "POST", body, headers, keepalive: true }).catch(() => null);
  sending = false;
  document.getElementById("unsent").hidden = reply?.status === 204;
  if (reply?.status !== 204) return;
  const was = wasFields();
  for (const [value, on] of changes) {
    if (on) list.append(Object.assign(document.createElement("input"), { type: "hidden", name: "was", value }));
    else was.get(value).remove();
  }
  document.getElementById("waiting").hidden = false;
  keepUnsent();
  send();
}

function count() {
  const questions = [...list.querySelectorAll(".listed")];
  for (const question of questions) question.classList.toggle("bare", !question.querySelector(":checked, .written"));
  document.getElementById("answered").textContent = questions.filter((each) => !each.matches(".bare")).length;
}

function changed() {
  keepUnsent();
  if (!list) return;
  count();
  send();
}

const waiting = new Map(shelf.get(unsentKey));
for (const box of boxes) {
  box.checked = waiting.get(box.value) ?? box.checked;
  box.addEventListener("change", changed);
}
changed();

if (list) {
  addEventListener("online", send);
  list.addEventListener("submit", (event) => event.submitter?.name === "discard" && shelf.remove(unsentKey));
  const filter = document.getElementById("only-bare");
  filter.hidden = false;
  // Decided once, so that a question does not vanish under the finger at its first tick.
  filter.addEventListener("change", ({ target }) => {
    for (const part of list.querySelectorAll(".listed, h2")) part.hidden = target.checked && !part.matches(".bare");
  });
}

// Back from the editor, the new card is ticked at once, but only if this device set out to write it: a link alone may not.
list?.addEventListener("submit", ({ submitter }) => submitter?.name === "write" && shelf.put(`writing ${submitter.value}`, true));
const attach = document.getElementById("attach");
if (attach && shelf.get(`writing ${attach.dataset.key}`)) {
  shelf.remove(`writing ${attach.dataset.key}`);
  attach.submit();
}
