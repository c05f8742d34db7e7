// Typing a formula: its keys, its typeset preview, and asking the server for the verdict.
import { typeset } from "../core/math.js";

const PREVIEW_AFTER_MS = 120;
const PATIENCE_MS = 10000;
const boxOf = (element) => element.closest?.("form.quiz.formula:not(.answered)")?.elements.answer;

async function ask(box, query) {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), PATIENCE_MS);
  try {
    const reply = await fetch(`${box.dataset.address}&${new URLSearchParams(query)}`, { signal: patience.signal });
    return await reply.json();
  } catch {
    return null;
  }
}

let waiting;

function preview(box) {
  const shown = box.form.querySelector(".preview");
  const answer = box.value;
  box.form.querySelector(".error").hidden = true;
  shown.classList.add("stale");
  clearTimeout(waiting);
  if (!answer.trim()) return shown.replaceChildren();
  waiting = setTimeout(async () => {
    const reply = await ask(box, { answer });
    if (box.value !== answer) return;
    shown.classList.toggle("stale", !reply?.html);
    if (reply?.html) shown.innerHTML = reply.html;
    else shown.textContent = reply?.problem ?? "";
    typeset(shown);
  }, PREVIEW_AFTER_MS);
}

/** Resolves to {answer, right}, or to nothing if the formula could not be judged; the form then says why. */
export async function markFormula(form, givesUp) {
  const box = form.elements.answer;
  if (box.readOnly) return;
  const answer = givesUp ? "?" : box.value;
  box.readOnly = true;
  const reply = await ask(box, { answer, mark: 1 });
  const error = Object.assign(form.querySelector(".error"), { hidden: Boolean(reply?.html) });
  if (!reply?.html) {
    box.readOnly = false;
    error.classList.toggle("unanswered", !reply?.problem);
    error.textContent = reply?.problem ?? box.dataset.offline;
    return;
  }
  const verdict = Object.assign(form.querySelector(".verdict"), { innerHTML: reply.html });
  typeset(verdict);
  return { answer, right: reply.right };
}

function insert(box, text) {
  const { selectionStart: start, selectionEnd: end, value } = box;
  // Two names in a row could spell a third, and a digit after a name would read as its index.
  const wouldJoin = /[a-z]\w*$/i.test(value.slice(0, start)) && /^\w/.test(text);
  box.setRangeText((wouldJoin ? "·" : "") + text, start, end, "end");
  if (text.endsWith("()")) move(box, -1);
}

const move = (box, by) => box.setSelectionRange(Math.max(0, box.selectionStart + by), Math.max(0, box.selectionStart + by));

// What one key has typed, one tap erases.
function erase(box) {
  const { selectionStart: start, selectionEnd: end, value } = box;
  const before = value.slice(0, start);
  const words = [...box.form.querySelectorAll("[data-insert]")].map((key) => key.dataset.insert.replace(/\)$/, ""));
  const length = start < end ? 0 : Math.max(1, ...words.filter((word) => before.endsWith(word)).map((word) => word.length));
  const closes = start === end && before.endsWith("(") && value[end] === ")";
  box.setRangeText("", Math.max(0, start - length), end + closes, "end");
}

document.addEventListener("input", ({ target }) => boxOf(target) && preview(target));

// The keys leave the caret in the box. Tapping the box itself brings a phone's keyboard back.
document.addEventListener("pointerdown", (event) => {
  const box = boxOf(event.target);
  if (event.target === box) box.inputMode = "text";
});
document.addEventListener("mousedown", (event) => event.target.closest?.(".quiz .keys") && event.preventDefault());

document.addEventListener("click", ({ target }) => {
  const key = target.closest?.(".quiz .keys button");
  const box = key && boxOf(key);
  if (!box || box.readOnly) return;
  if (document.activeElement !== box) box.inputMode = "none";
  box.focus({ preventScroll: true });
  if (key.dataset.move) return move(box, Number(key.dataset.move));
  if (key.dataset.insert) insert(box, key.dataset.insert);
  else erase(box);
  preview(box);
});
