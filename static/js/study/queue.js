// The Study page. The server chose and rendered its cards; this shows them in turn and takes the grades.
import { giveGrade, gradeIn, recentActions, setSuspended, undoGrade } from "./actions.js";
import { showChaptersOfAddress } from "./chapter-menu.js";
import { now, renderedAt } from "./clock.js";
import { onlyOwnChanges } from "./fingerprints.js";
import "./guest.js";
import { pending } from "./journal.js";
import { typeset } from "../core/math.js";
import { sendNotes, showNotes } from "./notes.js";
import { keepForOffline } from "./offline.js";
import { events, flush } from "./outbox.js";
import { config, isKeptPage } from "../core/page.js";
import { savedPlace, savePlace } from "./place.js";
import { onReturn, renewPromises, showIntervals } from "./promises.js";
import { chooseRound, progressOf } from "./round.js";

const DOUBLE_TAP_MS = 300;
const RETRY_MS = 5000;
const TRUSTED_MS = 60000;

const study = document.getElementById("study");
const stage = document.getElementById("stage");
const undoForm = document.getElementById("undo");
const isPractice = "practice" in study.dataset;
const rounds = JSON.parse(document.getElementById("rounds").textContent);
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
let summaryRetry;
let trustedUntil = renderedAt + TRUSTED_MS;
let tappedAt = -Infinity;
let showsServersSummary = !rendered && !isKeptPage;
const answer = () => stage.querySelector(".reveal");
const shownCard = () => stage.querySelector(".asked")?.dataset.card;
const dayIsOver = () => round.end <= now();
const promisedDays = (card, rating) => JSON.parse(cards.get(card).dataset.intervals)[rating - 1];
const showsOwnIntervals = () => !isKeptPage && !dayIsOver() && !progress.touched.has(shownCard());
const reload = () => location.replace(`${config.root}study${search}`);

function countsHere({ kind, mode, review }) {
  if (!isPractice) return mode !== "practice";
  return kind === "undo" || (mode === "practice" && !earlierPractice.has(review));
}

function showCard({ id, isNew }, revealed) {
  stage.replaceChildren(document.importNode(cards.get(id), true));
  stage.firstElementChild.dataset.card = id;
  if (!isNew) stage.querySelector(".badge.new")?.remove();
  if (!showsOwnIntervals()) showIntervals(stage.querySelector(".grades"));
  showNotes();
  answer().open = revealed;
}

/** `first` is a card to show before its turn, if it is still to be asked. */
function show({ first, revealed = false } = {}) {
  sendNotes();
  progress = progressOf(round, recentActions().filter(countsHere), promisedDays);
  const { queue, steps, done, touched } = progress;
  const next = queue.find(({ id }) => id === first) ?? queue[0];
  showsServersSummary &&= !next && !touched.size;
  if (next) {
    showCard(next, revealed && next.id === first);
  } else if (!showsServersSummary) {
    stage.replaceChildren(document.getElementById(dayIsOver() && !isPractice ? "day-is-over" : "finished").content.cloneNode(true));
    flush();
  }
  study.querySelector("progress").value = done / (done + queue.length || 1);
  document.getElementById("left").textContent = queue.length;
  document.getElementById("suspension").hidden = !steps.length || Boolean(steps.at(-1).review);
  undoForm.querySelector("button").disabled = !steps.length;
  keepPlace();
  typeset(stage);
}

function turnTo(options) {
  show(options);
  scrollTo(0, 0);
  stage.focus({ preventScroll: true });
}

function keepPlace() {
  const urgent = round.cards.filter((card) => card.urgent).map(({ id }) => id);
  savePlace(shownCard() ? { card: shownCard(), revealed: answer().open, urgent } : null);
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
  if ((!reply || reply.status >= 500) && !shownCard()) summaryRetry = setTimeout(showSummary, RETRY_MS);
  if (!reply?.ok || reply.redirected) return;
  const summary = document.createRange().createContextualFragment(await reply.text());
  const isCurrent = () => !shownCard() && !pending().length;
  if (!isCurrent()) return;
  const hasMore = summary.firstElementChild.dataset.left !== "0";
  if (!hasMore) stage.replaceChildren(summary);
  await keepForOffline(search); // before the reload, which on a slow connection shows the kept page
  if (hasMore && isCurrent()) reload();
}

events.addEventListener("change", ({ detail }) => {
  if (detail === "sent" && !shownCard() && !showsServersSummary && !isPractice) showSummary();
});
events.addEventListener("caught-up", renewIntervals);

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
  renewIntervals();
  if (answer().open) stage.focus({ preventScroll: true });
}, true);

stage.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target.matches(".grades")) giveGrade(gradeIn(event.target, Number(event.submitter.value)));
  else if (event.target.matches(".suspend")) setSuspended(shownCard(), true);
  turnTo();
});

undoForm.addEventListener("submit", (event) => {
  event.preventDefault();
  const { card, review } = progress.steps.at(-1);
  if (review) undoGrade(review);
  else setSuspended(card, false);
  turnTo({ first: card });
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

// A tab left open overnight holds yesterday's cards. With no signal, the kept page has today's.
const wasOverAtLoad = dayIsOver();
onReturn(() => {
  trustedUntil = 0;
  const canReload = navigator.onLine || navigator.serviceWorker?.controller;
  if (canReload && !wasOverAtLoad && dayIsOver() && !isPractice) reload();
  else renewIntervals();
});

// On a slow connection the student may have opened the answer before this script came.
const openedEarly = answer()?.open && shownCard();
const place = savedPlace();
// An urgent card that has come since the student left goes before the one they were on.
const mayResume = round.cards.every(({ id, urgent }) => !urgent || place?.urgent?.includes(id));
if (openedEarly) show({ first: openedEarly, revealed: true });
else show(mayResume && place ? { first: place.card, revealed: place.revealed } : {});
if (!isPractice && !isKeptPage) keepForOffline(search, fingerprints);
