// The quick pass: one card at a time, known or not.
import { now } from "./clock.js";
import { keepQuickPass } from "./offline.js";
import { keepSteps, liveSteps, standingMarks } from "./pass-marks.js";
import { isKeptPage } from "../core/page.js";

const KEYS = { ArrowLeft: "unknown", Digit1: "unknown", Numpad1: "unknown", ArrowRight: "known", Digit2: "known", Numpad2: "known" };
const byId = (id) => document.getElementById(id);
const page = byId("pass");
const cards = new Map([...page.querySelectorAll("article")].map((card) => [card.dataset.card, card]));

const isCorrectedSince = ({ card, correction }) => cards.has(card) && cards.get(card).dataset.correction > correction;
const steps = () => liveSteps().filter((step) => !isCorrectedSince(step));
const isHere = ({ card, cleared = [card] }) => cleared.some((id) => cards.has(id));
let shownCard;
let isPaused = false;

const standing = () => standingMarks(steps());
const marks = () => new Map(standing().filter(isHere).map(({ card, known }) => [card, known]));

const unknownIn = (known) => [...cards.keys()].filter((card) => known.get(card) === false);

function show(first) {
  const known = marks();
  const unknown = unknownIn(known);
  const next = first ?? [...cards.keys()].find((card) => !known.has(card));
  shownCard = isPaused ? undefined : next;
  const studied = new Set(unknown.slice(0, Number(page.dataset.most)));
  for (const [id, card] of cards) {
    card.classList.toggle("shown", shownCard ? id === shownCard : known.get(id) === false);
    card.querySelector("[name=practise]").checked = studied.has(id);
  }
  page.classList.toggle("over", !shownCard);
  byId("result").hidden = Boolean(shownCard);
  byId("verdicts").hidden = !shownCard;
  byId("pause").hidden = !shownCard || !known.size;
  byId("resume").hidden = !next;
  byId("too-many").hidden = studied.size === unknown.length;
  byId("undo").disabled = !steps().some(isHere);
  byId("left").textContent = cards.size - known.size;
  page.querySelector("progress").value = known.size;
  if (cards.size) byId("known").textContent = `${known.size - unknown.length} / ${known.size}`;
  for (const part of page.querySelectorAll(".if-unknown")) part.hidden = !unknown.length;
}

function turn({ first, pause = false } = {}) {
  isPaused = pause;
  show(first);
  scrollTo(0, 0);
  if (!shownCard) byId("result").focus({ preventScroll: true });
}

function take(step) {
  const earlier = step.cleared ? standing() : steps(); // so that the list does not grow with each pass
  keepSteps([...earlier, { ...step, at: now() }]);
  turn();
}

function undo() {
  const taken = steps();
  const last = taken.map(isHere).lastIndexOf(true);
  if (last < 0) return;
  const [{ card }] = taken.splice(last, 1);
  keepSteps(taken);
  turn({ first: card });
}

function mark(verdict) {
  if (shownCard) take({ card: shownCard, correction: Number(cards.get(shownCard).dataset.correction), known: verdict === "known" });
}

// The second tap of a double one would mark a card that has not been read.
byId("verdicts").addEventListener("click", ({ target, detail }) => detail < 2 && target.closest("button") && mark(target.closest("button").value));
byId("undo").addEventListener("click", undo);
byId("pause").addEventListener("click", () => turn({ pause: true }));
byId("resume").addEventListener("click", () => turn());
byId("again").addEventListener("click", () => take({ cleared: unknownIn(marks()) }));
byId("restart").addEventListener("click", () => take({ cleared: [...cards.keys()] }));
addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.target.closest(".scope[open], .math, .scroll")) return;
  if (event.code === "KeyZ") undo();
  else if (KEYS[event.code]) mark(KEYS[event.code]);
});
for (const change of ["storage", "pageshow"]) addEventListener(change, () => show());

show();
if (!isKeptPage) keepQuickPass(location.search);
