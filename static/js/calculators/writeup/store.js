// Keeps the outline beside the tables, in the same store and on the same terms: signing out deletes both.
// Each change reads and writes in one transaction, so two tabs never overwrite each other.
import { config, userId } from "../../core/page.js";
import { named, result, transact } from "../memory.js";
import { randomId } from "../state.js";
import { EMPTY, isSame, withoutUnusedTables } from "./outline.js";

const keyOf = (owner = "guest") => `writeup:${owner}`;
const textKey = (owner, id) => `${keyOf(owner)}:${id}`;
const channel = new BroadcastChannel(`statcards:${config.root}:writeup`);
/** The last text read under each key, with the stamp that it was written with. */
const texts = new Map();

async function textOf(items, key, stamp) {
  if (texts.get(key)?.stamp !== stamp || !stamp) texts.set(key, { stamp, text: await result(items.get(key)) });
  return texts.get(key).text;
}

async function read(items, owner) {
  const outline = (await result(items.get(keyOf(owner)))) ?? EMPTY;
  const withText = async ([id, table]) => [id, { ...table, text: await textOf(items, textKey(owner, id), table.stamp) }];
  return { ...outline, tables: Object.fromEntries(await Promise.all(Object.entries(outline.tables).map(withText))) };
}

/** A table's text has a key of its own, so that typing a word neither writes nor reads megabytes. */
function write(items, owner, outline, before) {
  const tables = {};
  for (const [id, { text, ...table }] of Object.entries(outline.tables)) {
    const isNew = text !== before.tables[id]?.text;
    tables[id] = { ...table, stamp: isNew ? randomId() : before.tables[id].stamp };
    if (isNew) items.put(text, textKey(owner, id));
  }
  for (const id of Object.keys(before.tables)) if (!tables[id]) items.delete(textKey(owner, id));
  items.put({ ...outline, tables }, keyOf(owner));
}

/** What was gathered before signing in goes on in the account's own. */
async function mine(items) {
  const own = await read(items, userId);
  if (!userId || !(await result(items.count(keyOf())))) return own;
  const guests = await read(items);
  const joined = {
    title: own.title || guests.title,
    entries: [...own.entries.filter(({ id }) => !guests.entries.some((entry) => entry.id === id)), ...guests.entries],
    pins: [...own.pins, ...guests.pins.filter((pin) => !own.pins.some((other) => isSame(pin, other)))],
    tables: { ...own.tables, ...guests.tables },
  };
  write(items, userId, joined, own);
  write(items, undefined, EMPTY, guests);
  items.delete(keyOf());
  return read(items, userId);
}

/** Gives the outline after the change, or undefined if storage is off or full. */
export async function change(act = (outline) => outline) {
  let isChanged = false;
  const outline = await transact("readwrite", async (items) => {
    const before = await mine(items);
    const after = act(before);
    isChanged = after !== before;
    if (!isChanged) return before;
    const tidy = withoutUnusedTables(after);
    write(items, userId, tidy, before);
    return tidy;
  });
  if (outline && isChanged) channel.postMessage(null);
  return outline;
}

/** How many entries and pins there are, without reading the tables. */
export async function sizes() {
  const keys = [...new Set([keyOf(userId), keyOf()])];
  const outlines = (await transact("readonly", (items) => Promise.all(keys.map((key) => result(items.get(key)))))) ?? [];
  const total = (name) => outlines.reduce((sum, outline) => sum + (outline?.[name].length ?? 0), 0);
  return { entries: total("entries"), pins: total("pins") };
}

/** The account's own, and what was gathered before it signed in. */
export function forgetReportOf(items, account) {
  for (const key of [keyOf(account), keyOf()]) {
    items.delete(key);
    items.delete(named(key));
  }
}

/** Calls `refresh` whenever another page may have changed the outline. */
export function watchOtherPages(refresh) {
  channel.onmessage = refresh;
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
}
