// Grading a card inside a lesson. The grades stay where they are, so a second tap meets nothing new.
import { giveGrade, gradeIn, recentActions, standingGrades, undoGrade } from "./actions.js";
import { dropGuestGrade, guestGrade, isOnlyInMemory, keepGuestGrade } from "./guest.js";
import { events } from "./outbox.js";
import { userId } from "../core/page.js";
import { onReturn, renewPromises, showIntervals } from "./promises.js";

const earlier = standingGrades(recentActions()).filter(({ mode }) => mode === "study").reverse();

function enliven(form) {
  const card = form.elements.card.value;
  const reveal = form.closest(".reveal");
  const result = form.nextElementSibling;
  const [returns, undo] = result.children;
  let grade = userId ? earlier.find((given) => given.card === card) : guestGrade(card);

  async function renew() {
    const answer = userId && reveal.open && (await renewPromises(form));
    if (!grade) return;
    showIntervals(form);
    if (answer) returns.innerHTML = answer.returns;
  }

  function show() {
    form.hidden = false;
    result.hidden = !grade;
    returns.textContent = isOnlyInMemory(card) ? "" : returns.dataset.unsent;
    for (const button of form.querySelectorAll("button")) {
      button.disabled = Boolean(grade);
      button.classList.toggle("chosen", Number(button.value) === grade?.rating);
    }
    if (grade) showIntervals(form);
    renew();
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    grade = gradeIn(form, Number(event.submitter.value));
    (userId ? giveGrade : keepGuestGrade)(grade);
    show();
    undo.focus({ preventScroll: true });
  });
  undo.addEventListener("click", () => {
    if (userId) undoGrade(grade.id);
    else dropGuestGrade(card);
    grade = null;
    show();
  });
  reveal.addEventListener("toggle", renew);
  reveal.addEventListener("check-answered", ({ detail }) => detail.right || show());
  events.addEventListener("caught-up", renew);
  onReturn(renew);
  show();
}

document.querySelectorAll(".check .grades").forEach(enliven);
