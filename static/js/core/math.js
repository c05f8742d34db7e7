// Formulas arrive as MathML. KaTeX, if it loads, is drawn over those in view and fitted into the same box.
import { config } from "./page.js";

const { url, integrity, macros } = config.katex;
const FONTS = ["1em KaTeX_Main", "italic 1em KaTeX_Math"];
const SPARE_WIDTH = 2;
const drawings = new Map();
const MOST_DRAWINGS = 500;
const REST_MS = 250;
const rests = new WeakMap();
let loading;
let ready = false;

function load(tag, properties) {
  const element = Object.assign(document.createElement(tag), { referrerPolicy: "no-referrer" }, properties);
  if (element.integrity) element.crossOrigin = "anonymous";
  return new Promise((onload, onerror) => document.head.append(Object.assign(element, { onload, onerror })));
}

async function loadKatex() {
  await Promise.all([
    load("link", { rel: "stylesheet", href: `${url}/katex.min.css`, integrity: integrity.css ?? "" }),
    load("script", { src: `${url}/katex.min.js`, integrity: integrity.js ?? "" }),
  ]);
  await Promise.all(FONTS.map((font) => document.fonts.load(font)));
  ready = true;
}

function drawing(formula) {
  const { tex } = formula.dataset;
  const displayMode = formula.classList.contains("display");
  const key = `${displayMode} ${tex}`;
  if (!drawings.has(key)) {
    const drawn = Object.assign(document.createElement("span"), { className: "drawn" });
    drawn.setAttribute("aria-hidden", "true");
    try {
      katex.render(tex, drawn, { displayMode, macros: { ...macros }, output: "html", strict: false });
    } catch {
      return null; // the MathML stays
    }
    // The formula's own box centres it, so KaTeX's page-wide wrapper goes.
    drawn.replaceChildren(drawn.querySelector(".katex"));
    if (drawings.size >= MOST_DRAWINGS) drawings.clear();
    drawings.set(key, drawn);
  }
  return drawings.get(key).cloneNode(true);
}

function draw(formulas) {
  for (const formula of formulas) {
    const drawn = !formula.querySelector(".katex") && drawing(formula);
    if (drawn && formula.querySelector("math")) formula.prepend(drawn);
    else if (drawn) formula.replaceChildren(drawn.firstChild, Object.assign(formula.firstChild, { className: "unseen" }));
  }
  fit(formulas);
}

// All boxes are measured before any is changed, so the page is laid out once.
function fit(formulas) {
  const pairs = formulas.map((formula) => [formula.querySelector(".drawn > *"), formula.querySelector("math")]);
  const sizes = pairs.filter(([drawn]) => drawn).map(([drawn, math]) => [drawn, drawn.offsetWidth, math.getBoundingClientRect().width]);
  for (const [drawn, width, room] of sizes) {
    if (!width) continue;
    const scale = Math.min(1, (room + SPARE_WIDTH) / width);
    drawn.style.transform = `translateX(${(room - width * scale) / 2}px) scaleX(${scale})`;
  }
}

// What scrolls sideways must be reachable by keyboard.
function markWide(formulas) {
  const widths = formulas.map((formula) => [formula, formula.lastChild.getBoundingClientRect().width > formula.clientWidth + SPARE_WIDTH]);
  for (const [formula, isWide] of widths) {
    if (isWide) formula.tabIndex = 0;
    else formula.removeAttribute("tabindex");
    formula.classList.toggle("too-wide", isWide && !formula.classList.contains("display"));
  }
}

const wideTables = new ResizeObserver((entries) => {
  for (const { target } of entries) if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
});

const watcher = new IntersectionObserver(
  (entries) => {
    const formulas = entries.filter((entry) => entry.isIntersecting).map((entry) => entry.target);
    for (const { target } of entries) if (!target.isConnected) watcher.unobserve(target);
    for (const formula of formulas) watcher.unobserve(formula);
    markWide(formulas);
    if (!formulas.length) return;
    loading ??= loadKatex().catch(() => {}); // with no KaTeX, the MathML stays
    loading.then(() => ready && draw(formulas));
  },
  { rootMargin: "300px 0px" },
);

const undrawn = (root) => [...root.querySelectorAll(".math")].filter((formula) => !formula.querySelector(".katex"));

function isInView(formula) {
  if (formula.closest("details:not([open]) > :not(summary)")) return false;
  const box = formula.getBoundingClientRect();
  return box.width && box.bottom > 0 && box.top < innerHeight;
}

/**
 * Typeset the formulas under `root`, each when it comes into view. Call it after adding formulas to the page.
 * If they are `fleeting`, as under a moving slider, those out of view wait until the calls stop.
 */
export function typeset(root = document, { fleeting = false } = {}) {
  const formulas = undrawn(root);
  // New formulas in view are drawn before the next paint, so that a live update does not flicker.
  if (fleeting || (ready && root !== document)) {
    const visible = formulas.filter(isInView);
    markWide(visible);
    if (ready) draw(visible);
  }
  for (const table of root.querySelectorAll(".scroll")) wideTables.observe(table);
  const watch = () => formulas.forEach((formula) => watcher.observe(formula));
  clearTimeout(rests.get(root));
  if (fleeting) rests.set(root, setTimeout(watch, REST_MS));
  else watch();
}

const refit = () => fit([...document.querySelectorAll(".drawn")].map((drawn) => drawn.parentNode));
document.fonts.addEventListener("loadingdone", refit);
matchMedia("(orientation: portrait)").addEventListener("change", refit);
