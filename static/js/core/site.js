// What every page does.
import "../reading/terms.js";
import "../study/way-back.js";
import { typeset } from "./math.js";
import { userId } from "./page.js";

typeset();

for (const input of document.querySelectorAll("input[name=time_zone]")) {
  input.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}

document.addEventListener("click", ({ target }) => target.matches("[data-print]") && print());

// Scripts change the address after the server has made these links, and it never sees what follows the "#".
for (const link of document.querySelectorAll("a[data-returns]")) {
  const target = new URL(link.href);
  if (target.searchParams.get("next")?.split("?")[0] !== location.pathname) continue;
  link.addEventListener("click", () => {
    target.searchParams.set("next", location.pathname + location.search);
    link.href = target + (link.lang ? location.hash : "");
  });
}

// While a card is being studied, a tap means something else.
function offerFormula({ target, key = "Enter" }) {
  const formula = target.closest?.(".working") ?? target.closest?.(".math");
  if (!formula || key !== "Enter" || target.closest("a, button, label, summary, #study") || !getSelection().isCollapsed) return;
  import("./formula-menu.js").then(({ offerCopy }) => offerCopy(formula), () => {}); // with no signal, there is no menu
}
for (const type of ["click", "keyup"]) document.addEventListener(type, offerFormula);

// By physical key too: in the Russian layout it types a full stop.
document.addEventListener("keydown", (event) => {
  if ((event.key !== "/" && event.code !== "Slash") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.closest("input, textarea, select, [contenteditable]")) return;
  event.preventDefault();
  const box = document.querySelector(".search input");
  if (box) box.select();
  else document.querySelector(".find")?.click();
});

if (!userId) {
  // The sign-in has ended, perhaps on another device.
  if (navigator.serviceWorker?.controller) import("./storage.js").then(({ forgetKeptPages }) => forgetKeptPages());
} else {
  import("../study/outbox-status.js");
}
