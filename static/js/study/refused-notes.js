// A note that the server will not take stays on the device, and in view on every page, until the student discards it.
import { actionOf } from "./actions.js";
import { config } from "../core/page.js";
import { Shelf } from "../core/storage.js";

const shelf = new Shelf("refused-notes");
const list = document.getElementById("refused-notes");
const pattern = list.firstElementChild.content.firstElementChild;

function show() {
  list.replaceChildren(...shelf.entries().map(([key, { card, note, message }]) => {
    const notice = pattern.cloneNode(true);
    notice.querySelector("b").textContent = message;
    notice.querySelector("textarea").value = note;
    notice.querySelector("a").href = `${config.root}cards/${card}`;
    notice.querySelector("button").addEventListener("click", () => {
      shelf.remove(key);
      show();
    });
    return notice;
  }));
}

/** Whether the request had a note to keep. Text that was typed on from a refused one takes its place. */
export function keepRefusedNote(request, message) {
  const { card, note } = actionOf(request);
  if (!note) return false;
  const earlier = shelf.entries().find(([, kept]) => kept.card === card && [note, request.body.note_was].includes(kept.note));
  shelf.put(earlier?.[0] ?? request.body.id ?? card, { card, note, message });
  show();
  return true;
}

show();
