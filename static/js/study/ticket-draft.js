// What is typed or marked on a ticket outlasts a reload. Only the latest ticket's is kept.
// `unsent` is the address of the page whose entries the server has not taken, which signing out warns of.
import { Shelf } from "../core/storage.js";

const shelf = new Shelf("draft");
const form = document.querySelector("form[data-draft]");
const here = location.pathname + location.search;
const ticket = location.pathname.replace(/\/check$/, "");
const saved = shelf.get("ticket");
const draft = saved?.ticket === ticket ? saved : { ticket, fields: {} };
const { fields } = draft;

function keep(changes) {
  shelf.put("ticket", Object.assign(draft, changes));
}

function follow() {
  const inputs = [...form.querySelectorAll("input:not([type=hidden])")];
  const boxes = inputs.filter(({ type }) => type === "checkbox");
  const idOf = ({ name, value }) => `${name}=${value}`;
  const isTouched = (input) => input.value !== input.defaultValue || input.checked !== input.defaultChecked;

  for (const [name, value] of Object.entries(fields)) {
    const field = form.elements[name];
    if (field && !field.value) field.value = value;
  }
  if (fields.ticked && !boxes.some((box) => box.checked)) for (const box of boxes) box.checked = fields.ticked.includes(idOf(box));

  function save() {
    const before = JSON.stringify(fields);
    if (boxes.length) fields.ticked = boxes.filter((box) => box.checked).map(idOf);
    for (const { name, value } of form.querySelectorAll("[type=radio]:checked")) fields[name] = value;
    for (const { id, value } of form.querySelectorAll(".answer input")) fields[id] = value;
    const isNew = JSON.stringify(fields) !== before && inputs.some(isTouched);
    keep(isNew ? { unsent: here, isSubmitted: false } : {});
  }
  // The keys beside the answer change it with no `input` event.
  for (const event of ["input", "click"]) form.addEventListener(event, save);
  form.addEventListener("submit", () => keep({ unsent: here, isSubmitted: true }));
  save(); // whatever was entered before this script arrived
}

// A form has been taken only once another page of the ticket follows it.
if (draft.isSubmitted && (!form || draft.unsent !== here)) keep({ unsent: null, isSubmitted: false });
if (form) follow();
