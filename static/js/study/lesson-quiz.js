// A card's checks inside a lesson. A check, its script and its styles load only when one is asked for.
import { answerCheck } from "./actions.js";
import { fetchCheck } from "./check-fetching.js";
import { typeset } from "../core/math.js";
import { userId } from "../core/page.js";
import { secondsSpent, startStopwatch } from "./stopwatch.js";

const DOUBLE_TAP_MS = 300;

const parts = document.getElementById("check-parts");
const part = (selector) => document.importNode(parts.content.querySelector(selector), true);

function loadStyles() {
  const linked = [...document.querySelectorAll("link")].map((link) => link.getAttribute("href"));
  const missing = [...parts.content.querySelectorAll("link")].filter((link) => !linked.includes(link.getAttribute("href")));
  return Promise.all(missing.map((link) => new Promise((done) => document.head.append(Object.assign(document.importNode(link), { onload: done, onerror: done })))));
}

function offerChecks(offer) {
  const names = offer.dataset.checks.split(" ");
  const link = offer.querySelector("a");
  const failure = part(".error");

  async function ask() {
    failure.remove();
    const secondTap = new Promise((done) => setTimeout(done, DOUBLE_TAP_MS)); // which would answer a check that came sooner
    const [fetched] = await Promise.all([fetchCheck(`${offer.dataset.card}/${names[0]}`), secondTap]);
    const [script] = fetched ? await Promise.all([import("./check.js").catch(() => null), loadStyles()]) : [];
    if (!script) return offer.before(failure);
    const widget = document.importNode(fetched, true);
    names.shift();
    offer.before(widget);
    offer.hidden = true;
    widget.addEventListener("check-answered", ({ detail }) => {
      if (userId) answerCheck({ ...detail, reason: "lesson", seconds: secondsSpent() });
      if (userId && !detail.right) {
        widget.after(part(".note"));
        offer.closest(".check").querySelector(".promised")?.remove(); // the day of its next review, which has just moved
      }
      link.textContent = parts.dataset.another;
      offer.hidden = !names.length;
      (offer.hidden ? offer.previousElementSibling : offer).scrollIntoView({ block: "nearest" }); // the verdict is just above
    });
    typeset(widget);
    startStopwatch();
    script.focusCheck(widget);
    widget.scrollIntoView({ block: "nearest" });
  }

  let asking = null;
  link.addEventListener("click", (event) => {
    event.preventDefault();
    asking ??= ask().finally(() => (asking = null));
  });
}

document.querySelectorAll(".check .offer").forEach(offerChecks);
