// Makes an element like a fresh one by changing only what differs, so that the browser lays out and typesets only that.

/** What these hold is not among their children or attributes. */
const HOLDERS = "input, option, textarea, template";
/** Kept or replaced whole. */
const CONTROLS = "input, select, textarea, template, .control, .section-inputs";
/** A script has put this here, and the server knows nothing of it. */
const GUEST = ".last-change";

/**
 * `held` is an element of `old` that stays as it is, in the place of its `twin` in `fresh`.
 * `postpone` gets each changed element with what would update it, and says whether it has taken that over.
 */
export function patch(old, fresh, options = {}) {
  const { held, twin, postpone } = options;
  if (old === held) return;
  const [olds, freshes] = [childrenOf(old), childrenOf(fresh)];
  copyAttributes(old, fresh);
  if (!twin) return patchRun(old, olds, freshes, null, postpone);
  const [at, freshAt] = [olds.findIndex((node) => node.contains(held)), freshes.findIndex((node) => node.contains(twin))];
  if (at < 0 || freshAt < 0) return patchRun(old, olds, freshes, null, postpone);
  patchRun(old, olds.slice(0, at), freshes.slice(0, freshAt), olds[at], postpone);
  patch(olds[at], freshes[freshAt], options);
  patchRun(old, olds.slice(at + 1), freshes.slice(freshAt + 1), null, postpone);
}

// Several times quicker than spreading `childNodes`.
function childrenOf(parent) {
  const children = [];
  for (let child = parent.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/** `olds` are the children of `parent` that stand just before `end`. */
function patchRun(parent, olds, freshes, end, postpone) {
  for (const fresh of freshes) {
    // Spaces are all alike, and a search for one would pass over the elements before it.
    const at = (fresh.tagName ? olds : olds.slice(0, 1)).findIndex((old) => isSameKind(old, fresh));
    if (at < 0) {
      parent.insertBefore(fresh, olds[0] ?? end);
      continue;
    }
    for (const passed of olds.splice(0, at)) passed.remove();
    patchNode(olds.shift(), fresh, postpone);
  }
  for (const old of olds) if (!old.matches?.(GUEST)) old.remove();
}

const kindOf = (element) => element.getAttribute("class")?.split(" ", 1)[0] || "";

function isSameKind(old, fresh) {
  if (old.nodeName !== fresh.nodeName) return false;
  return !old.tagName || (old.id === fresh.id && kindOf(old) === kindOf(fresh) && old.getAttribute("data-row") === fresh.getAttribute("data-row"));
}

function patchNode(old, fresh, postpone) {
  if (!old.tagName) {
    if (old.data !== fresh.data) old.data = fresh.data;
  } else if (old.isEqualNode(fresh) && holdsTheSame(old, fresh)) return;
  else if (kindOf(old) === "math") patchFormula(old, fresh);
  else if (old.type === "hidden" && fresh.type === "hidden") copyAttributes(old, fresh);
  else if (old.matches(CONTROLS)) old.replaceWith(fresh);
  else if (!postpone?.(old, () => patch(old, fresh))) patch(old, fresh, { postpone });
}

/** For two elements with the same markup. */
function holdsTheSame(old, fresh) {
  if (!old.matches(HOLDERS) && !old.querySelector(HOLDERS)) return true;
  const [olds, freshes] = [old, fresh].map((element) => [element, ...element.querySelectorAll(HOLDERS)]);
  return olds.every(({ value, checked, selected, content }, at) => {
    const other = freshes[at];
    return value === other.value && checked === other.checked && selected === other.selected && (!content || content.isEqualNode(other.content));
  });
}

/** Mostly only its numbers change. KaTeX's drawing is then out of date, and `typeset` makes another. */
function patchFormula(old, fresh) {
  if (old.matches(".display") !== fresh.matches(".display")) return old.replaceWith(fresh);
  if (old.dataset.tex === fresh.dataset.tex) return;
  old.dataset.tex = fresh.dataset.tex;
  old.querySelector(".drawn, .katex")?.remove();
  const freshNumbers = fresh.querySelectorAll("mn");
  old.querySelectorAll("mn").forEach(({ firstChild }, at) => {
    const digits = freshNumbers[at]?.textContent ?? "";
    if (firstChild && firstChild.data !== digits) firstChild.data = digits;
  });
  if (!old.firstChild.isEqualNode(fresh.firstChild)) old.replaceChildren(...fresh.childNodes);
}

function copyAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const name of fresh.getAttributeNames()) {
    if (old.getAttribute(name) === fresh.getAttribute(name)) continue;
    if (name === "style") old.style.cssText = fresh.style.cssText; // the page's security policy refuses the attribute
    else old.setAttribute(name, fresh.getAttribute(name));
  }
}
