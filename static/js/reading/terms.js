// A link to a card, in the course's text, opens that card's gist under its paragraph, so the reader keeps their place.
import { typeset } from "../core/math.js";
import { config } from "../core/page.js";

const definitions = new Map(); // of the links that are open
let terms;

async function fetchTerms() {
  const reply = await fetch(`${config.root}terms?lang=${document.documentElement.lang}`);
  if (!reply.ok) throw new Error(reply.statusText);
  return Object.assign(document.createElement("template"), { innerHTML: await reply.text() }).content;
}

function close(link) {
  definitions.get(link)?.remove();
  definitions.delete(link);
  link.setAttribute("aria-expanded", "false");
}

async function open(link) {
  const known = await (terms ??= fetchTerms().catch(() => (terms = null)));
  const found = [...(known?.children ?? [])].find((term) => term.dataset.for === link.pathname);
  if (!found) return location.assign(link.href);
  close(link);
  const definition = document.importNode(found, true);
  const dismiss = () => (close(link), link.focus());
  definition.querySelector("button").addEventListener("click", dismiss);
  for (const each of [link, definition]) each.onkeydown = ({ key }) => key === "Escape" && dismiss();
  const block = link.closest(".term, .scroll, label") ?? link.closest("p, li, div");
  if (block.matches("li")) block.append(definition);
  else block.after(definition);
  definitions.set(link, definition);
  link.setAttribute("aria-expanded", "true");
  typeset(definition);
  definition.scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", (event) => {
  const link = event.target.closest?.(":is(.prose, .why, .term) a[href]:not(.quiet)");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!link?.href.startsWith(`${location.origin}${config.root}cards/`) || opensElsewhere) return;
  event.preventDefault();
  if (definitions.has(link)) close(link);
  else open(link);
});
