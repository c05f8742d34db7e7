// The page's address, and the links that lead back to it.
import { config } from "../core/page.js";

// Safari throws if the address changes a hundred times in half a minute, so after a burst the changes are spaced out.
const [WINDOW_MS, BURST, QUIET_MS] = [30_000, 30, 500];
const language = new URLSearchParams(location.search).get("lang");
let wanted = null;
let timer = null;
let recent = [];

export function withQuery(address, pairs) {
  const url = new URL(address, location.href);
  for (const pair of pairs) url.searchParams.append(...pair);
  return url.pathname + url.search;
}

export const inLanguage = (address) => withQuery(address, language ? [["lang", language]] : []);

/** Whether this entry of the history has been shown before, and so should look as it did. */
export const isRevisit = () => Boolean(history.state?.visited);
export const markVisited = (address) => history.replaceState({ visited: true }, "", address);

export function showAddress(address) {
  wanted = address;
  for (const link of document.querySelectorAll(`a[href^="${config.root}login"], a[href^="${config.root}language/"]`)) {
    const url = new URL(link.href);
    url.searchParams.set("next", address);
    link.href = url.pathname + url.search;
  }
  recent = recent.filter((time) => performance.now() - time < WINDOW_MS);
  if (recent.length < BURST) flush();
  else timer ??= setTimeout(flush, QUIET_MS);
}

function flush() {
  clearTimeout(timer);
  timer = null;
  if (!wanted || inLanguage(wanted) === location.pathname + location.search) return;
  recent.push(performance.now());
  markVisited(inLanguage(wanted));
}

// The entry that Back returns to must be up to date before the page is left. iOS has no beforeunload.
addEventListener("beforeunload", flush);
addEventListener("click", ({ target }) => target.closest("a, [formaction]") && flush(), true);
