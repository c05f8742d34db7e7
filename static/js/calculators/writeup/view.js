// Draws the report's page from an outline. Elements are kept by their entries' ids, so typing is never disturbed.
import { typeset } from "../../core/math.js";
import { isEmpty } from "./outline.js";

export const root = document.getElementById("writeup");
export const find = (selector) => root.querySelector(selector);
export const fromTemplate = (name) => find(`template[data-${name}]`).content.firstElementChild.cloneNode(true);
export const pinsEntry = ({ pins }) => ({ id: "pins", models: pins });

const shown = new WeakMap();

function fill(field, value, isReadOnly) {
  field.readOnly = isReadOnly;
  if (field.value !== value) field.value = value;
}

function showResults(place, part, hasFailed) {
  if (part && shown.get(place) === part) return;
  shown.set(place, part);
  if (!part) return place.replaceChildren(Object.assign(document.createElement("p"), { className: "remark", textContent: hasFailed ? "…" : root.dataset.working }));
  place.innerHTML = part.html;
  typeset(place);
}

function itemFor(entry) {
  const item = fromTemplate("entry");
  item.dataset.id = entry.id;
  item.querySelector(entry.excerpt || entry.models ? "textarea" : "details").remove();
  item.classList.toggle("typed", !entry.excerpt && !entry.models);
  if (!entry.excerpt) item.querySelector("[data-open]").remove();
  return item;
}

function grow(box) {
  if (box.scrollHeight > box.clientHeight) box.style.height = `${box.scrollHeight + 2}px`;
}

function showEntries({ entries, tables }, results, isReadOnly) {
  const list = find(".entries");
  const items = new Map([...list.children].map((item) => [item.dataset.id, item]));
  for (const [id, item] of items) if (!entries.some((entry) => entry.id === id)) item.remove();
  entries.forEach((entry, place) => {
    const item = items.get(entry.id) ?? itemFor(entry);
    if (list.children[place] !== item) list.insertBefore(item, list.children[place] ?? null);
    const [title, box, part] = [item.querySelector("input"), item.querySelector("textarea"), results.of(entry, tables)];
    fill(title, entry.title ?? "", isReadOnly);
    title.placeholder = box ? root.dataset.heading : (part?.title ?? title.placeholder);
    item.querySelector("[data-move='-1']").disabled = place === 0;
    item.querySelector("[data-move='1']").disabled = place === entries.length - 1;
    if (!box) return showResults(item.querySelector(".worked"), part, results.error);
    fill(box, entry.text ?? "", isReadOnly);
    grow(box);
  });
}

function pinItem(_, place) {
  const item = fromTemplate("pin");
  item.dataset.place = place;
  return item;
}

function formulaAsPinned({ fields }) {
  const listed = (name) => (fields[name] ?? []).filter(Boolean);
  return `${listed("y")} ~ ${listed("x").join(" + ")}`;
}

function showPins(outline, results) {
  const [list, pins] = [find(".pins"), JSON.stringify(outline.pins)];
  find("#models").hidden = !outline.pins.length;
  if (shown.get(list) !== pins) list.replaceChildren(...outline.pins.map(pinItem));
  shown.set(list, pins);
  const part = results.of(pinsEntry(outline), outline.tables);
  outline.pins.forEach((pin, place) => {
    list.children[place].firstElementChild.textContent = `(${place + 1}) ${part?.formulas[place] || formulaAsPinned(pin)}`;
  });
  showResults(find("#models .worked"), part, results.error);
}

export function show(outline, results, { isReadOnly, isUnkept }) {
  root.hidden = false;
  root.classList.toggle("read-only", isReadOnly);
  find("[data-notice=empty]").hidden = outline.entries.length > 0;
  find("[data-notice=unkept]").hidden = !isUnkept;
  find("[data-notice=failed]").hidden = !results.error;
  find("[data-notice=failed] span").textContent = results.error?.message || root.dataset.offline;
  find("[data-with-content]").hidden = isEmpty(outline);
  for (const element of root.querySelectorAll("[data-with-entries]")) element.hidden = !outline.entries.length;
  find(".writeup-bar").classList.toggle("idle", !outline.entries.length);
  fill(find("#writeup-title"), outline.title ?? "", isReadOnly);
  showPins(outline, results);
  showEntries(outline, results, isReadOnly);
}
