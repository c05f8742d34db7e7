// The list of cards comes without its answers. A chapter's are fetched as it comes into view, before they are asked for.
import { typeset } from "../core/math.js";

const PATIENCE_MS = 20000;
const toggle = document.getElementById("toggle-answers");
const [loading, failed, gone] = document.getElementById("answer-states").content.children;
const fetching = new Set();

function fill(card, ...parts) {
  card.replaceChildren(card.querySelector("summary"), ...parts);
}

async function fetchAnswers(chapter) {
  if (!chapter.dataset.answers || fetching.has(chapter)) return;
  const cards = chapter.querySelectorAll(".listed");
  fetching.add(chapter);
  for (const card of cards) fill(card, loading.cloneNode(true));
  const patience = new AbortController(); // a stalled request would bar every later try
  setTimeout(() => patience.abort(), PATIENCE_MS);
  const html = await fetch(chapter.dataset.answers, { signal: patience.signal })
    .then((reply) => (reply.ok ? reply.text() : ""))
    .catch(() => "");
  const arrived = new DOMParser().parseFromString(html, "text/html").querySelectorAll(".listed");
  const answers = new Map([...arrived].map((card) => [card.dataset.card, [...card.children].slice(1)]));
  // A page that lacks the card means that the course has changed, or the sign-in has ended.
  for (const card of cards) fill(card, ...(answers.get(card.dataset.card) ?? [(html ? gone : failed).cloneNode(true)]));
  if (answers.size) delete chapter.dataset.answers;
  fetching.delete(chapter);
  typeset(chapter);
}

const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) if (isIntersecting) fetchAnswers(target);
  },
  { rootMargin: "0px 0px -30%" },
);
for (const chapter of document.querySelectorAll("[data-answers]")) {
  watcher.observe(chapter);
  chapter.addEventListener("toggle", ({ target }) => target.open && fetchAnswers(chapter), true);
}
addEventListener("online", () => document.querySelectorAll(".listed[open]").forEach((card) => fetchAnswers(card.parentNode)));

toggle.addEventListener("click", (event) => {
  event.preventDefault();
  const open = toggle.textContent === toggle.dataset.show;
  for (const card of document.querySelectorAll(".listed")) card.open = open;
  toggle.textContent = open ? toggle.dataset.hide : toggle.dataset.show;
});
