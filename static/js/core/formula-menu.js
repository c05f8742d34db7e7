// Offers a formula for the clipboard: as MathML, which Word turns into an equation, or as TeX.
import { copyBeside } from "./clipboard.js";
import { config } from "./page.js";

const MOST_EXPANSIONS = 1000;
let menu = null;

/** The first argument in `tex`, and what follows it. */
function argument(tex) {
  let depth = 0;
  for (const token of tex.matchAll(/\\[a-zA-Z]+|\\.|\S/gs)) {
    depth += (token[0] === "{") - (token[0] === "}");
    const end = token.index + token[0].length;
    if (depth <= 0) return [token[0] === "}" ? tex.slice(tex.indexOf("{") + 1, end - 1) : token[0], tex.slice(end)];
  }
  return [tex, ""];
}

/** Nobody else's TeX knows the course's macros. */
function withMacrosWrittenOut(tex) {
  const { macros } = config.katex;
  for (let turn = 0; turn < MOST_EXPANSIONS; turn++) {
    const call = [...tex.matchAll(/\\[a-zA-Z]+|\\./gs)].find(([name]) => name in macros);
    if (!call) break;
    let rest = tex.slice(call.index + call[0].length);
    const values = [];
    while (macros[call[0]].includes(`#${values.length + 1}`)) [values[values.length], rest] = argument(rest);
    const spaced = (text) => (/\\[a-zA-Z]+$/.test(text) ? `${text} ` : text);
    tex = tex.slice(0, call.index) + spaced(macros[call[0]].replace(/#(\d)/g, (_, place) => values[place - 1])) + rest;
  }
  return tex;
}

/** A line of working is set in pieces, so that it can wrap. */
const WRITERS = {
  tex: (pieces) => withMacrosWrittenOut(pieces.map(({ dataset }) => dataset.tex.replace(/^(\\displaystyle )?(\{\})*/, "")).join(" ")),
  mathml(pieces) {
    const math = document.createElementNS("http://www.w3.org/1998/Math/MathML", "math");
    for (const piece of pieces) math.append(...piece.querySelector("math").cloneNode(true).childNodes);
    return new XMLSerializer().serializeToString(math);
  },
};

function close() {
  menu?.remove();
  menu = null;
}

export function offerCopy(formula) {
  close();
  const pieces = formula.matches(".math") ? [formula] : [...formula.querySelectorAll(".math")];
  menu = document.getElementById("formula-menu").content.firstElementChild.cloneNode(true);
  menu.querySelector("[value=mathml]").hidden = !pieces.every((piece) => piece.querySelector("math"));
  menu.addEventListener("click", ({ target }) => {
    if (!target.value) return;
    const text = WRITERS[target.value](pieces);
    // Word makes an equation only of plain text, and a copied selection would be HTML as well.
    const asPlainText = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", asPlainText);
    target.previousElementSibling.textContent = text;
    copyBeside(target);
    document.removeEventListener("copy", asPlainText);
    getSelection().removeAllRanges();
  });
  menu.addEventListener("keydown", ({ key }) => key === "Escape" && formula.focus());
  document.body.append(menu);
  const { left, bottom } = formula.getBoundingClientRect();
  menu.style.left = `${scrollX + Math.max(8, Math.min(left, document.documentElement.clientWidth - menu.offsetWidth - 8))}px`;
  menu.style.top = `${scrollY + bottom + 4}px`;
  menu.querySelector("button:not([hidden])").focus();
}

document.addEventListener("pointerdown", ({ target }) => menu?.contains(target) || close());
document.addEventListener("keydown", ({ key }) => key === "Escape" && close());
