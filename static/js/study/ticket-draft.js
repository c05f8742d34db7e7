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

function save() {
  for (const { name, value } of form.querySelectorAll("#answer, [type=radio]:checked")) draft[name] = value;
  shelf.put("ticket", { ticket: location.pathname, fields: draft });
}
// The keys beside the answer change it with no `input` event.
for (const event of ["input", "click"]) form.addEventListener(event, save);
