// The list of a table's steps. It changes at once, so that it can be worked on while a reply is on its way.
import { withFields } from "./state.js";

export function watchSteps(page, undo) {
  const { form } = page;
  const list = () => form.querySelector(".table-steps ol");
  const boxes = () => [...list().querySelectorAll(".step-text")];

  /** A box's `defaultValue` is what has been entered, and its `value` may still be unfinished. */
  function take() {
    // With no value at all, the server would fall back on a preset's steps.
    const steps = [...boxes().map((box) => box.defaultValue), ""];
    undo.change(withFields(page.state, { steps }), "data", "steps");
  }

  function add(text) {
    if (!text.trim()) return;
    const line = form.querySelector(".table-steps template").content.firstElementChild.cloneNode(true);
    const box = line.querySelector("input");
    box.defaultValue = text;
    box.dataset.row = boxes().length;
    list().append(line);
    take();
  }

  function enter(box) {
    const text = box.value;
    if (text === box.defaultValue) return;
    if (box.matches(".new-step")) {
      box.value = "";
      return add(text);
    }
    box.defaultValue = text;
    take();
  }

  function act(button) {
    const [, verb, argument] = /^(\w+) (.*)/s.exec(button.value);
    const line = button.closest("li");
    if (verb === "add") {
      // A second press comes before the reply that takes the button away.
      if (!boxes().some((box) => box.defaultValue === argument)) add(argument);
      return list().lastElementChild.scrollIntoView({ block: "center" });
    }
    if (verb === "remove") line.remove();
    else if (verb === "up") line.after(line.previousElementSibling ?? "");
    else line.before(line.nextElementSibling ?? "");
    boxes().forEach((box, place) => {
      box.dataset.row = place;
      for (const tool of box.closest("li").querySelectorAll("button")) tool.dataset.row = `${tool.className} ${place}`;
    });
    take();
  }

  const isBox = (target) => target.matches(".step-text, .new-step");
  // A box that a reply is removing also loses the focus, as does one in a window that is left for a moment.
  form.addEventListener("focusout", ({ target, relatedTarget }) => {
    if (!isBox(target) || relatedTarget?.matches(".step-adder button")) return;
    queueMicrotask(() => target.isConnected && document.hasFocus() && enter(target));
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !isBox(event.target)) return;
    event.preventDefault();
    enter(event.target);
  });
  form.addEventListener("click", (event) => {
    const button = event.target.closest(".step-adder button, [name=step_action]");
    if (!button) return;
    event.preventDefault();
    if (button.name) return act(button);
    const box = form.querySelector(".new-step");
    enter(box);
    box.focus();
  });
  form.addEventListener("click", ({ target }) => {
    if (target.matches(".table-steps summary")) requestAnimationFrame(() => form.querySelector("[open] .new-step")?.focus());
  });
}
