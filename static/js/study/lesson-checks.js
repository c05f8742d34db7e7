// Grading a card inside a lesson, without leaving the page.
import { AGAIN, giveGrade, undoGrade } from "./grades.js";

for (const form of document.querySelectorAll(".check .grades")) {
  const result = form.nextElementSibling;
  const undo = result.querySelector("button");
  let grade = null;

  const show = () => {
    form.hidden = Boolean(grade);
    result.hidden = !grade;
  };
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    grade ??= giveGrade(form, Number(event.submitter.value));
    result.querySelector("b").textContent = event.submitter.querySelector("small").textContent;
    result.querySelector(".later").hidden = grade.rating === AGAIN;
    show();
    undo.focus({ preventScroll: true });
  });
  undo.addEventListener("click", () => {
    undoGrade(grade);
    grade = null;
    show();
  });
}
