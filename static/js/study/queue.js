// The day's queue. The server chose and rendered it; this only steps through it and asks failed cards again.
import { changeMark, pendingMarks } from "./card-marks.js";
import { AGAIN, giveGrade, gradesSince, undoGrade } from "./grades.js";
import { typeset } from "../core/math.js";
import { keepForOffline } from "./offline.js";
import { events, flush, waiting } from "./outbox.js";
import { savedPlace, savePlace } from "./place.js";

const DOUBLE_TAP_MS = 300;
const RETRY_MS = 5000;
const DAY_MS = 24 * 3600 * 1000;

const study = document.getElementById("study");
const stage = document.getElementById("stage");
const undoForm = document.getElementById("undo");
const dayStart = new Date(study.dataset.dayStart);
const dayEnd = dayStart.getTime() + DAY_MS;
const isPractice = "practice" in study.dataset;
const askAgainAfter = Number(study.dataset.askAgainAfter); // nought when a plan has no time for repeats
const sent = [stage.querySelector(".asked")?.cloneNode(true), ...[...study.querySelectorAll(".queued")].map((queued) => queued.content.firstElementChild)];

let queue = sent.filter(Boolean).map((card) => ({ id: card.dataset.card, card, failed: false }));
let summaryRetry;
let tappedAt = -Infinity;
let answersLeft = study.dataset.answersLeft ? Number(study.dataset.answersLeft) : Infinity;
const history = [];
const answer = () => stage.querySelector(".reveal");
const dayIsOver = () => dayEnd < Date.now();
const showNotice = (id) => stage.replaceChildren(document.getElementById(id).content.cloneNode(true));

function advance(grade) {
  const entry = queue.find(({ id }) => id === grade.card);
  if (!entry) return;
  history.push({ grade, queue, answersLeft, undo: () => undoGrade(grade) });
  answersLeft -= 1;
  queue = queue.filter((other) => other !== entry);
  if (grade.rating === AGAIN && askAgainAfter && answersLeft) {
    queue.splice(Math.min(askAgainAfter, answersLeft - 1), 0, { ...entry, failed: true });
  }
  queue = queue.slice(0, answersLeft);
}

function suspend(id) {
  history.push({ queue, answersLeft, undo: () => changeMark(id, { suspended: false }) });
  queue = queue.filter((entry) => entry.id !== id);
}

function keepNote(id, note) {
  const box = queue.find((entry) => entry.id === id)?.card.querySelector("[data-note]");
  if (!box) return;
  box.textContent = note;
  box.closest("details").open = Boolean(note);
}

function showCard({ card, failed }) {
  stage.replaceChildren(document.importNode(card, true));
  if (failed) {
    for (const label of stage.querySelectorAll("[data-after-failure]")) label.textContent = label.dataset.afterFailure;
    stage.querySelector(".badge.new")?.remove();
  }
}

function show({ revealed = false } = {}) {
  if (queue.length) {
    showCard(queue[0]);
    answer().open = revealed;
  } else if (history.length || dayIsOver()) {
    showNotice(dayIsOver() && !isPractice ? "day-is-over" : "finished");
    flush();
  }
  const done = Number(study.dataset.done) + history.filter(({ grade }) => grade && grade.rating !== AGAIN).length;
  study.querySelector("progress").value = done / (done + queue.length || 1);
  document.getElementById("left").textContent = queue.length;
  undoForm.querySelector("button").disabled = !history.length && !undoForm.elements.id.value;
  keepPlace();
  typeset(stage);
}

function turnTo(options) {
  show(options);
  scrollTo(0, 0);
  stage.focus({ preventScroll: true });
}

function keepPlace() {
  savePlace(queue.length ? { card: queue[0].id, revealed: answer().open } : null);
}

async function showSummary() {
  const reply = await fetch(study.dataset.summary).catch(() => null);
  clearTimeout(summaryRetry);
  // A weak signal comes back with no `online` event.
  if ((!reply || reply.status >= 500) && !queue.length) summaryRetry = setTimeout(showSummary, RETRY_MS);
  if (!reply?.ok || reply.redirected) return;
  const summary = document.createRange().createContextualFragment(await reply.text());
  if (queue.length || waiting()) return;
  if (summary.firstElementChild.dataset.left === "0") stage.replaceChildren(summary);
  else location.replace(study.dataset.address);
}

events.addEventListener("change", ({ detail }) => {
  if (detail.state === "sent" && !queue.length && (history.length || dayIsOver()) && !isPractice) showSummary();
});

// The grades appear where "Show the answer" was, and the reverse, so a double tap would press both.
stage.addEventListener("click", (event) => {
  if (!event.detail || !event.target.closest(".reveal > summary, .grades")) return;
  if (event.timeStamp - tappedAt < DOUBLE_TAP_MS) event.preventDefault();
  else tappedAt = event.timeStamp;
});

stage.addEventListener("toggle", (event) => {
  if (event.target !== answer()) return;
  keepPlace();
  typeset(stage);
  if (answer().open) stage.focus({ preventScroll: true });
}, true);

stage.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target.matches(".grades")) {
    advance(giveGrade(event.target, Number(event.submitter.value)));
  } else if (event.target.matches(".suspend")) {
    changeMark(queue[0].id, { suspended: true });
    suspend(queue[0].id);
  }
  turnTo();
});

stage.addEventListener("input", ({ target }) => keepNote(target.dataset.note, target.value));

undoForm.addEventListener("submit", (event) => {
  const last = history.pop();
  if (!last) return savePlace(null); // a grade from before this page: the server undoes it
  event.preventDefault();
  last.undo();
  ({ queue, answersLeft } = last);
  turnTo();
});

// By physical key, so that it works in any keyboard layout.
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, textarea, select, .scope")) return;
  const rating = event.code.match(/^(?:Digit|Numpad)([1-4])$/)?.[1];
  if (event.code === "Space" && answer()?.open === false && !event.target.closest("button, summary")) answer().open = true;
  else if (event.repeat) return;
  else if (rating && answer()?.open) stage.querySelector(`.grades [value="${rating}"]`).click();
  else if (event.code === "KeyZ") undoForm.querySelector("button").click();
  else return;
  event.preventDefault();
});

// The list of chapters covers the card, so it closes as a menu does.
const scope = study.querySelector(".scope");
document.addEventListener("click", ({ target }) => scope?.contains(target) || scope?.removeAttribute("open"));
scope?.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  scope.open = false;
  stage.focus({ preventScroll: true });
});

// A tab left open overnight holds yesterday's cards.
const loadedAt = Date.now();
document.addEventListener("visibilitychange", () => {
  if (!document.hidden && navigator.onLine && loadedAt < dayEnd && dayIsOver()) location.replace(study.dataset.address);
});

if (!isPractice) {
  for (const grade of gradesSince(dayStart, new Set(study.dataset.known.split(" ")))) advance(grade);
  const changes = new Map();
  for (const [id, change] of pendingMarks()) changes.set(id, { ...changes.get(id), ...change });
  for (const [id, { note, suspended }] of changes) {
    if (note !== undefined) keepNote(id, note);
    if (suspended) suspend(id);
  }
  const figures = queue.flatMap(({ card }) => [...card.querySelectorAll("img")].map((image) => image.getAttribute("src")));
  keepForOffline(study.dataset.address, [...new Set(figures)]);
}
const place = savedPlace();
const resumed = queue.find(({ id }) => id === place?.card);
if (resumed) queue = [resumed, ...queue.filter((entry) => entry !== resumed)];
// On a slow connection the student may have opened the answer before this script came.
const openedEarly = answer()?.open && queue[0]?.id === sent[0].dataset.card;
show({ revealed: Boolean(openedEarly || (resumed && place.revealed)) });
