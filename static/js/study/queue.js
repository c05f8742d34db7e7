// The Study page. The server chose and rendered its cards; this shows them in turn and takes the grades.
import { answerCheck, giveGrade, gradeIn, recentActions, setSuspended, undoGrade } from "./actions.js";
import { showChaptersOfAddress } from "./chapter-menu.js";
import { focusCheck } from "./check.js";
import { atHand, frameOf, isOutOfReach, postpone, showOutcome } from "./check-frame.js";
import { now, renderedAt } from "./clock.js";
import { onlyOwnChanges } from "./fingerprints.js";
import { checkInTurn } from "./follow-ups.js";
import "./guest.js";
import { pending } from "./journal.js";
import "./keys.js";
import { typeset } from "../core/math.js";
import { sendNotes, showNotes } from "./notes.js";
import { keepForOffline } from "./offline.js";
import { events, flush } from "./outbox.js";
import { config, isKeptPage } from "../core/page.js";
import { savedPlace, savePlace } from "./place.js";
import { onReturn, renewPromises, showIntervals } from "./promises.js";
import { bringPointsIntoView, recallOf, restoreRecall, showRecall } from "./recall.js";
import { chooseRound, progressOf } from "./round.js";
import { secondsSpent, startStopwatch } from "./stopwatch.js";

const DOUBLE_TAP_MS = 300;
const RETRY_MS = 5000;
const TRUSTED_MS = 60000;

const study = document.getElementById("study");
const stage = document.getElementById("stage");
const undoForm = document.getElementById("undo");
const isPractice = "practice" in study.dataset;
const days = JSON.parse(document.getElementById("days").textContent);
const rounds = JSON.parse(document.getElementById("rounds").textContent).map((each) => ({ ...days[each.start], ...each }));
const fingerprints = JSON.parse(document.getElementById("fingerprints").textContent);
const round = isKeptPage ? chooseRound(rounds, showChaptersOfAddress(), now()) : rounds[0];
const rendered = stage.querySelector(".asked");
const cards = new Map([...study.querySelectorAll("[data-for]")].map(({ dataset, content }) => [dataset.for, content.firstElementChild]));
if (rendered) cards.set(rendered.dataset.card, rendered.cloneNode(true));
const query = new URLSearchParams(location.search);
query.delete("first");
const search = String(query) && `?${query}`;
const earlierPractice = new Set(recentActions().map(({ review }) => review));

let progress;
let shownCheck;
let summaryRetry;
let trustedUntil = renderedAt + TRUSTED_MS;
let tappedAt = -Infinity;
let showsServersSummary = Boolean(stage.querySelector(".day-end"));
const answer = () => stage.querySelector(".reveal");
const asked = () => stage.querySelector(".asked");
const shownCard = () => asked()?.dataset.card;
const isIdle = () => !shownCard() && !shownCheck;
const dayIsOver = () => round.end <= now();
const promisedDays = (card, rating) => JSON.parse(cards.get(card).dataset.intervals)[rating - 1];
const showsOwnIntervals = () => !isKeptPage && !dayIsOver() && !progress.touched.has(shownCard());
const reload = () => location.replace(`${config.root}study${search}`);

function countsHere({ kind, mode, review }) {
  if (!isPractice) return mode !== "practice";
  return kind === "undo" || (mode === "practice" && !earlierPractice.has(review));
}

function showCard({ id, isNew }, { revealed = false, recall, seconds }) {
  stage.replaceChildren(document.importNode(cards.get(id), true));
  stage.firstElementChild.dataset.card = id;
  if (!isNew) stage.querySelector(".badge.new")?.remove();
  if (!showsOwnIntervals()) showIntervals(stage.querySelector(".grades"));
  showNotes();
  answer().open = revealed;
  restoreRecall(asked(), recall);
  startStopwatch(seconds);
}

function showCheck() {
  stage.replaceChildren(frameOf(shownCheck, stage.querySelector(".follow-up:not(.ours) .quiz:not(.answered)")));
  stage.firstElementChild.classList.add("ours");
  startStopwatch();
}

function showProgress() {
  progress = progressOf(round, recentActions().filter(countsHere), promisedDays, isOutOfReach);
  const { queue, steps, done } = progress;
  const checks = atHand(progress.checks, () => (isIdle() ? turnTo() : showProgress()));
  const left = queue.length + checks.length;
  study.querySelector("progress").value = done / (done + left || 1);
  document.getElementById("left").textContent = left;
  document.getElementById("suspension").hidden = !steps.length || Boolean(steps.at(-1).review);
  undoForm.querySelector("button").disabled = !steps.length;
  return checks;
}

/** `first` is a card to show before its turn, if it is still to be asked, and `place` is how it was left. */
function show({ first, ...place } = {}) {
  sendNotes();
  const checks = showProgress();
  const { queue, touched } = progress;
  const next = queue.find(({ id }) => id === first) ?? queue[0];
  shownCheck = next && next.id === first ? undefined : checkInTurn(checks, next);
  showsServersSummary &&= !next && !shownCheck && !touched.size;
  if (shownCheck) {
    showCheck();
  } else if (next) {
    showCard(next, next.id === first ? place : {});
  } else if (!showsServersSummary) {
    stage.replaceChildren(document.getElementById(dayIsOver() && !isPractice ? "day-is-over" : "finished").content.cloneNode(true));
    flush();
  }
  keepPlace();
  typeset(stage);
  if (shownCheck) focusCheck(stage.querySelector(".quiz"));
}

function turnTo(options) {
  show(options);
  scrollTo(0, 0);
  if (!shownCheck) stage.focus({ preventScroll: true });
}

const howItIsLeft = () => ({ revealed: answer().open, recall: recallOf(asked()), seconds: secondsSpent() });

function keepPlace() {
  const urgent = round.cards.filter((card) => card.urgent).map(({ id }) => id);
  savePlace(shownCard() ? { card: shownCard(), ...howItIsLeft(), urgent } : null);
}

// The page's own intervals do for a while after the server has shown that no other device has been at work.
async function renewIntervals() {
  if (!answer()?.open || isPractice) return;
  if (now() < trustedUntil && showsOwnIntervals()) return;
  const reply = await renewPromises(stage.querySelector(".grades"));
  if (reply) trustedUntil = onlyOwnChanges(fingerprints, reply.fingerprints, renderedAt) ? now() + TRUSTED_MS : 0;
}

async function showSummary() {
  const reply = await fetch(`${config.root}study/summary${search}`).catch(() => null);
  clearTimeout(summaryRetry);
  // A weak signal comes back with no `online` event.
  if ((!reply || reply.status >= 500) && isIdle()) summaryRetry = setTimeout(showSummary, RETRY_MS);
  if (!reply?.ok || reply.redirected) return;
  const summary = document.createRange().createContextualFragment(await reply.text());
  const isCurrent = () => isIdle() && !pending().length;
  if (!isCurrent()) return;
  const hasMore = summary.firstElementChild.dataset.left !== "0";
  if (!hasMore) stage.replaceChildren(summary);
  await keepForOffline(search); // before the reload, which on a slow connection shows the kept page
  if (hasMore && isCurrent()) reload();
}

events.addEventListener("change", ({ detail }) => {
  if (detail === "sent" && isIdle() && !showsServersSummary && !isPractice) showSummary();
});
events.addEventListener("caught-up", renewIntervals);

// The grades appear where "Show the answer" was, and the reverse, so a double tap would press both.
stage.addEventListener("click", (event) => {
  if (!event.detail || !event.target.closest(".reveal > summary, .grades, .onward")) return;
  if (event.timeStamp - tappedAt < DOUBLE_TAP_MS) return event.preventDefault();
  tappedAt = event.timeStamp;
  // Or the second tap would answer a check that has come under the finger.
  stage.classList.add("just-tapped");
  setTimeout(() => stage.classList.remove("just-tapped"), DOUBLE_TAP_MS);
});

stage.addEventListener("click", (event) => {
  if (event.target.closest(".later")) postpone(shownCheck);
  if (event.target.closest(".later, .onward") && !event.defaultPrevented) turnTo();
});

stage.addEventListener("check-answered", ({ detail }) => {
  answerCheck({ ...detail, reason: shownCheck.reason, review: shownCheck.review, seconds: secondsSpent() });
  showProgress();
  showOutcome(stage.firstElementChild, detail.right);
});

stage.addEventListener("input", ({ target }) => {
  if (!target.closest(".aids, .missed-points")) return;
  showRecall(asked());
  keepPlace();
});

stage.addEventListener("toggle", (event) => {
  if (!event.target.matches(".reveal, .aids > *")) return;
  showRecall(asked());
  keepPlace();
  typeset(stage);
  if (event.target !== answer()) return;
  renewIntervals();
  if (!answer().open) return;
  stage.focus({ preventScroll: true });
  bringPointsIntoView(asked());
}, true);

stage.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target.matches(".grades")) giveGrade({ ...gradeIn(event.target, Number(event.submitter.value)), seconds: secondsSpent() });
  else if (event.target.matches(".suspend")) setSuspended(shownCard(), true);
  turnTo();
});

undoForm.addEventListener("submit", (event) => {
  event.preventDefault();
  const { card, review, isCheck } = progress.steps.at(-1);
  if (review) undoGrade(review);
  else setSuspended(card, false);
  turnTo(isCheck ? {} : { first: card });
});

// A tab left open overnight holds yesterday's cards. With no signal, the kept page has today's.
const wasOverAtLoad = dayIsOver();
onReturn(() => {
  trustedUntil = 0;
  const canReload = navigator.onLine || navigator.serviceWorker?.controller;
  if (canReload && !wasOverAtLoad && dayIsOver() && !isPractice) reload();
  else renewIntervals();
});

// On a slow connection the student may have begun before this script came.
const begunEarly = stage.querySelector(".reveal[open], .aids [open]") && shownCard();
const place = savedPlace();
// An urgent card that has come since the student left goes before the one they were on.
const mayResume = round.cards.every(({ id, urgent }) => !urgent || place?.urgent?.includes(id));
if (begunEarly) show({ first: begunEarly, ...howItIsLeft() });
else show(mayResume && place ? { ...place, first: place.card } : {});
if (!isPractice && !isKeptPage) keepForOffline(search, fingerprints);
