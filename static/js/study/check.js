// Marks any check on the page, whenever it was put there. Once answered, its form fires a bubbling "check-answered"
// with {card, name, version, seed, answer, right}. Nothing is recorded here.
import { markFormula } from "./formula-entry.js";

const buttonsOf = (form) => [...form.querySelectorAll(".options button")];
const keyOf = (form) => form.dataset.key.split(" ").map(Number);
const openCheck = (element) => element.closest?.("form.quiz:not(.answered)");

function finish(form, answer, right) {
  form.classList.add("answered");
  form.focus({ preventScroll: true }); // before its buttons are disabled, which would drop the focus
  for (const button of buttonsOf(form)) button.disabled = true;
  const verdict = form.querySelector(".verdict");
  if (!verdict.firstElementChild) {
    const className = right ? "right" : "wrong";
    verdict.append(Object.assign(document.createElement("strong"), { className, textContent: verdict.dataset[className] }));
  }
  const { card, name, version } = form.dataset;
  const detail = { card, name, version, seed: Number(form.elements.seed.value), answer, right };
  form.dispatchEvent(new CustomEvent("check-answered", { bubbles: true, detail }));
}

function choose(form, button) {
  const [key] = keyOf(form);
  const chosen = Number(button.value);
  buttonsOf(form)[key].parentNode.classList.add("right");
  if (chosen !== key) button.parentNode.classList.add("wrong");
  finish(form, chosen, chosen === key);
}

// A second tap on a step takes it back, with those after it.
function place(form, button) {
  const buttons = buttonsOf(form);
  const placed = buttons.filter((each) => each.dataset.turn).sort((a, b) => a.dataset.turn - b.dataset.turn);
  const order = placed.includes(button) ? placed.slice(0, placed.indexOf(button)) : [...placed, button];
  for (const each of buttons) {
    each.dataset.turn = order.indexOf(each) + 1 || "";
    each.setAttribute("aria-pressed", order.includes(each));
  }
  if (order.length < buttons.length) return;
  const key = keyOf(form);
  key.forEach((index, turn) => {
    const step = buttons[index];
    step.parentNode.classList.add(order[turn] === step ? "right" : "wrong");
    step.querySelector(".place").textContent = turn + 1;
    form.querySelector(".options").append(step.parentNode);
  });
  const answer = order.map((each) => each.value).join(" ");
  finish(form, answer, answer === form.dataset.key);
}

// In the capturing phase, so that the page's own keys and forms never see what belongs to an open check.
addEventListener("click", (event) => {
  const button = event.target.closest?.(".options button");
  const form = button && openCheck(button);
  if (!form) return;
  event.preventDefault();
  (form.dataset.kind === "order" ? place : choose)(form, button);
}, true);

addEventListener("submit", async (event) => {
  if (!event.target.matches("form.quiz")) return;
  event.preventDefault();
  event.stopPropagation();
  const form = openCheck(event.target);
  const marked = form && (await markFormula(form, event.submitter?.name === "give_up"));
  if (marked) finish(form, marked.answer, marked.right);
}, true);

addEventListener("keydown", (event) => {
  const form = openCheck(event.target === document.body ? document.querySelector("main > form.quiz") ?? {} : event.target);
  if (!form || event.ctrlKey || event.metaKey || event.altKey || !/^[1-9]$/.test(event.key)) return;
  event.stopPropagation();
  if (!event.repeat) buttonsOf(form)[event.key - 1]?.click();
}, true);

/** Puts the keyboard in a check, where digits then choose. A phone's own keyboard is not raised over the keys. */
export function focusCheck(form) {
  const box = matchMedia("(pointer: fine)").matches && form.querySelector("input[name=answer]");
  (box || form).focus({ preventScroll: true });
}
