// The keys of the Study page. Each presses what a tap would, and goes by the physical key, so any layout will do.
import { pressInRecall, suggestedGrade } from "./recall.js";

const stage = document.getElementById("stage");

// The focus leaves a jotted answer at once, or the next key would be typed into it.
function reveal(answer) {
  answer.open = true;
  stage.focus({ preventScroll: true });
}

document.addEventListener("keydown", (event) => {
  const isEnter = event.key === "Enter" && !event.shiftKey && !event.isComposing;
  const isJotted = isEnter && event.target.closest(".jot textarea");
  const isTyping = event.target.closest("input:not([type=checkbox]), textarea, select, .scope");
  if (event.ctrlKey || event.metaKey || event.altKey || (isTyping && !isJotted)) return;
  const [asked, answer, onward] = [".asked", ".reveal", ".onward:not([hidden])"].map((part) => stage.querySelector(part));
  const isOnControl = event.target.closest("a, button, summary");
  const rating = event.code.match(/^(?:Digit|Numpad)([1-4])$/)?.[1];
  const reveals = isJotted || (event.code === "Space" && !event.target.closest("button, summary"));
  if (reveals && answer?.open === false) reveal(answer);
  else if (event.repeat) return;
  else if (onward && (isEnter || event.code === "Space") && !isOnControl) onward.click();
  else if (isEnter && answer?.open && !isOnControl) suggestedGrade(asked)?.click();
  else if (rating && answer?.open) stage.querySelector(`.grades [value="${rating}"]`).click();
  else if (event.code === "KeyZ") document.querySelector("#undo button").click();
  else if (!asked || !pressInRecall(asked, event.code)) return;
  event.preventDefault();
});
