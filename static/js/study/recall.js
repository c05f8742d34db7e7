// A student's own account of an answer: what they jotted, the hint, the points they missed, and the grade these suggest.
const POINTS_MARGIN = 12;

const part = (card, name) => card.querySelector(`.aids .${name}`);
const boxes = (card) => [...card.querySelectorAll(".missed-points input")];

/** All of it, as `restoreRecall` takes it. */
export const recallOf = (card) => ({
  jotted: part(card, "jot textarea")?.value ?? "",
  hinted: Boolean(card.dataset.hinted || part(card, "cue")?.open),
  missed: boxes(card).filter(({ checked }) => checked).map(({ value }) => value),
});

export function restoreRecall(card, { jotted = "", hinted = false, missed = [] } = {}) {
  if (jotted && part(card, "jot")) [part(card, "jot").open, part(card, "jot textarea").value] = [true, jotted];
  if (hinted && part(card, "cue")) part(card, "cue").open = true;
  for (const box of boxes(card)) box.checked = missed.includes(box.value);
  showRecall(card);
}

/** Call it after any change. Once the answer is open, only the aids that were used stay above it. */
export function showRecall(card) {
  const revealed = card.querySelector(".reveal").open;
  if (part(card, "cue")?.open) card.dataset.hinted = "yes"; // closing it again does not unsee it
  const { jotted, hinted, missed } = recallOf(card);
  card.classList.toggle("revealed", revealed);
  if (part(card, "cue")) part(card, "cue").hidden = revealed;
  if (part(card, "jot")) part(card, "jot").hidden = revealed && !jotted.trim();
  if (revealed && jotted.trim()) showJotted(part(card, "jot"));

  const points = card.querySelector(".missed-points");
  if (!points) return;
  const [unaided, afterHint] = JSON.parse(points.dataset.suggested).map((ratings) => ratings[missed.length]);
  const rating = hinted ? afterHint : unaided;
  for (const button of card.querySelectorAll(".grades button")) button.classList.toggle("suggested", Number(button.value) === rating);
  const status = card.querySelector(".suggestion");
  status.querySelector("b").textContent = suggestedGrade(card).querySelector("span").lastChild.textContent;
  status.querySelector(".after-hint").hidden = rating === unaided;
}

// It takes no more of the first screen than its text needs.
function showJotted(jot) {
  const text = jot.querySelector("textarea");
  jot.open = text.readOnly = true;
  text.rows = 1;
  text.style.height = `${text.scrollHeight}px`;
}

/** On a small screen the site's header and then the question give way, so that the last point clears the grades. */
export function bringPointsIntoView(card) {
  const points = card.querySelector(".missed-points");
  if (!points) return;
  const top = (selector) => card.querySelector(selector).getBoundingClientRect().top;
  scrollBy(0, Math.max(Math.min(points.getBoundingClientRect().bottom + POINTS_MARGIN - top(".grades"), top(".reveal")), 0));
}

export const suggestedGrade = (card) => card.querySelector(".grades .suggested");

/** Acts on a key, given by its `code`, and returns whether it had a use. */
export function pressInRecall(card, code) {
  const revealed = card.querySelector(".reveal").open;
  const opener = { KeyH: "cue", KeyJ: "jot" }[code];
  const target = revealed ? boxes(card).find(({ dataset }) => `Key${dataset.key}` === code) : opener && part(card, opener);
  if (!target) return false;
  if (revealed) target.click();
  else {
    target.open = true;
    target.querySelector("textarea")?.focus();
  }
  return true;
}
