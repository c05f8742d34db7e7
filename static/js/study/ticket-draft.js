// What is typed or marked on a ticket outlasts a reload. Only the latest ticket's is kept.
import { Shelf } from "../core/storage.js";

const shelf = new Shelf("draft");
const form = document.querySelector("form[data-draft]");
const saved = shelf.get("ticket");
const draft = saved?.ticket === location.pathname ? saved.fields : {};

for (const [name, value] of Object.entries(draft)) {
  const field = form.elements[name];
  if (field && !field.value) field.value = value;
}

const boxes = [...form.querySelectorAll("[type=checkbox]")];
const idOf = ({ name, value }) => `${name}=${value}`;
if (draft.ticked && !boxes.some((box) => box.checked)) for (const box of boxes) box.checked = draft.ticked.includes(idOf(box));

function save() {
  if (boxes.length) draft.ticked = boxes.filter((box) => box.checked).map(idOf);
  for (const { name, value } of form.querySelectorAll("[type=radio]:checked")) draft[name] = value;
  for (const { id, value } of form.querySelectorAll(".answer input")) draft[id] = value;
  shelf.put("ticket", { ticket: location.pathname, fields: draft });
}
// The keys beside the answer change it with no `input` event.
for (const event of ["input", "click"]) form.addEventListener(event, save);
save(); // whatever was entered before this script arrived
