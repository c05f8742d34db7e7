// The report's page: what each of its controls does.
import { copyBeside } from "../../core/clipboard.js";
import { config } from "../../core/page.js";
import { inLanguage } from "../address.js";
import { keep } from "../memory.js";
import { randomId } from "../state.js";
import { Draft } from "./draft.js";
import { offerNewerTables } from "./newer-tables.js";
import { EMPTY, excerptsOf, isEmpty, isSame, opened, stateOf, tablesFor, withEntryAt, withEntryChanged } from "./outline.js";
import { Results, send } from "./results.js";
import { find, pinsEntry, root, show } from "./view.js";

const LONGEST_SAVED_TITLE = 120;
const words = root.dataset;
const savedNote = find("#saved-writeup");
/** A saved copy is only shown, until it is made the reader's own. */
let saved = savedNote && { ...EMPTY, ...JSON.parse(JSON.parse(savedNote.querySelector("script").textContent)) };
const draft = new Draft(refresh);
const results = new Results(words.parts, refresh);
const undoings = [];

const current = () => saved ?? draft.outline;
const placeOf = (id, { entries } = current()) => entries.findIndex((entry) => entry.id === id);
const withTables = (outline, tables) => ({ ...outline, tables: { ...tables, ...outline.tables } });

function refresh() {
  const outline = current();
  results.ask([pinsEntry(outline), ...outline.entries], outline.tables, Number(words.mostEntries));
  show(outline, results, { isReadOnly: Boolean(saved), isUnkept: draft.isFailing && !saved });
}

function say(message) {
  find("[data-status]").textContent = message;
  find("[data-undo]").hidden = !undoings.length;
}

function undoably(message, act, undo) {
  undoings.push(undo);
  draft.change(act);
  say(message);
}

function insert(entry, place) {
  if (current().entries.length >= words.mostEntries) return say(words.tooMany);
  const tables = tablesFor(excerptsOf(entry), current().tables);
  draft.change((outline) => withEntryAt(withTables(outline, tables), place, entry));
  return find(`[data-id="${entry.id}"]`);
}

async function whileWorking(button, work) {
  button.disabled = true;
  say(words.working);
  try {
    await work();
    say("");
  } catch (error) {
    say(error.message || words.offline);
  }
  button.disabled = false;
}

const actions = {
  write(button, id) {
    insert({ id: randomId(), title: "", text: "" }, placeOf(id) + 1)?.querySelector("textarea").focus();
  },
  move(button, id) {
    const step = Number(button.dataset.move);
    draft.change((outline) => {
      const place = placeOf(id, outline);
      return place < 0 ? outline : withEntryAt(outline, Math.max(0, place + step), outline.entries[place]);
    });
    (button.disabled ? button.parentNode.querySelector("[data-move]:enabled") : button).focus({ preventScroll: true });
    button.scrollIntoView({ block: "center" });
  },
  remove(button, id) {
    const { entries, tables } = current();
    const place = placeOf(id);
    const remove = (outline) => ({ ...outline, entries: outline.entries.filter((entry) => entry.id !== id) });
    undoably(words.removed, remove, (outline) => withEntryAt(withTables(outline, tables), place, entries[place]));
    find("[data-undo]").focus();
  },
  unpin(button) {
    const { pins, tables } = current();
    const place = Number(button.closest("li").dataset.place);
    const others = (outline) => outline.pins.filter((pin) => !isSame(pin, pins[place]));
    const restored = (rest) => [...rest.slice(0, place), pins[place], ...rest.slice(place)];
    undoably(words.removed, (outline) => ({ ...outline, pins: others(outline) }), (outline) => ({ ...withTables(outline, tables), pins: restored(others(outline)) }));
    find("[data-undo]").focus();
  },
  undo() {
    draft.change(undoings.pop());
    say("");
  },
  addModels() {
    const { entries, pins } = current();
    const twin = entries.find(({ models }) => isSame(models, pins));
    const item = twin ? find(`[data-id="${CSS.escape(twin.id)}"]`) : insert({ id: randomId(), title: "", models: pins }, entries.length);
    if (item) say(words.added);
    item?.scrollIntoView({ block: "center" });
  },
  async open(button, id) {
    const excerpt = id ? current().entries[placeOf(id)].excerpt : current().pins[button.closest("li").dataset.place];
    await draft.change((outline) => opened(outline, excerpt.table));
    const [address, name] = [`${config.root}calc/${encodeURIComponent(excerpt.calculator)}`, randomId()];
    if (await keep(name, address, stateOf(excerpt, current().tables))) location.assign(inLanguage(`${address}?kept=${name}`));
    else say(words.unopened);
  },
  download: (button) =>
    whileWorking(button, async () => {
      const { title, entries, tables } = current();
      const reply = await send(words.docx, { title, entries, tables: tablesFor(entries.flatMap(excerptsOf), tables) });
      const href = URL.createObjectURL(await reply.blob().catch(() => Promise.reject(new Error())));
      Object.assign(document.createElement("a"), { href, download: `${title.trim().slice(0, 80) || words.name}.docx` }).click();
    }),
  adopt(button) {
    const [before, copy] = [draft.outline, saved];
    if (!isEmpty(before) && !confirm(button.dataset.question)) return;
    saved = null;
    savedNote.remove();
    history.replaceState(null, "", inLanguage(words.home));
    undoably(words.adopted, () => copy, () => before);
  },
  retry: () => results.retry(),
  copy: copyBeside,
};

root.addEventListener("click", ({ target }) => {
  const name = target.matches("button") && Object.keys(actions).find((key) => key in target.dataset);
  if (name) actions[name](target, target.closest("[data-id]")?.dataset.id);
});

root.addEventListener("input", ({ target }) => {
  const { value } = target;
  const id = target.closest("[data-id]")?.dataset.id;
  draft.change((outline) => (id ? withEntryChanged(outline, id, { [target.dataset.field]: value }) : { ...outline, title: value }));
});

find("[data-save]")?.addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  whileWorking(form.querySelector("button"), async () => {
    const body = new FormData(form);
    // A token is for one sending. A copy that has not changed gets the link that it has already.
    body.set("csrf_token", body.get("csrf_token").replace(/^[^~]*/, randomId()));
    body.set("title", [...(current().title.trim() || words.name)].slice(0, LONGEST_SAVED_TITLE).join(""));
    const { url } = await send(form.action, current(), body);
    if (!new URL(url).pathname.startsWith(`${config.root}saved/`)) throw new Error(form.dataset.signedOut);
    form.querySelector("code").textContent = url;
    form.querySelector("[data-link]").hidden = false;
  });
});

draft.sync().then(() => offerNewerTables(draft, (act, undo) => undoably(words.replaced, act, undo)));
