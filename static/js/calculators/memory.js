// States of calculators' pages, kept in this browser. IndexedDB, because localStorage holds only a few megabytes.
// A page writes only under an id of its own, and a table's version is written once, so no tab can spoil another's.
import { config, userId } from "../core/page.js";
import { fromFirstRelease } from "./first-release.js";
import { headingOf, isOwn, randomId } from "./state.js";

const STORE = "own-table";
const FOLLOWED = "followed";
const TAB_FOLLOWS = `statcards:${config.root}:${FOLLOWED}`;
const FIRST_RELEASE = ["table", "model"];
const MOST = { states: 100, tables: 20, characters: 150_000_000 };

export const result = (request) => new Promise((resolve, onerror) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror }));
export const named = (prefix) => IDBKeyRange.bound(`${prefix}:`, `${prefix};`);
// What was brought before signing in stays available after it; what an account brought is shown to nobody else.
const isShownTo = (account, item) => Boolean(item) && (!item.owner || item.owner === account);
const ifMine = (item) => (isShownTo(userId, item) ? item : undefined);
const contentsOf = (record) => [record.brought ? `text:${record.brought.version}` : `text:${record.id}`, `file:${record.brought?.family}`];

/** Gives undefined if storage is off or full. */
export async function transact(mode, act) {
  try {
    const opening = indexedDB.open(`statcards:${config.root}`);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    const database = await result(opening);
    const transaction = database.transaction(STORE, mode);
    database.close(); // takes effect when the transaction is over
    // A write that has succeeded but not committed is lost if the page is left.
    const committed = new Promise((oncomplete, onabort) => Object.assign(transaction, { oncomplete, onabort }));
    const [outcome] = await Promise.all([act(transaction.objectStore(STORE)), committed]);
    return outcome;
  } catch {
    return undefined;
  }
}

async function newestFirst(items) {
  return (await result(items.getAll(named("state")))).sort((a, b) => b.at - a.at);
}

async function put(items, id, calculator, { fields, table, brought }, owner) {
  const record = { id, calculator, fields, owner, at: Date.now(), brought: brought && { ...brought, file: undefined } };
  const [text, file] = contentsOf(record);
  if (!brought || !(await result(items.count(text)))) items.put(table, text);
  if (brought?.file && !(await result(items.count(file)))) items.put(brought.file, file);
  items.put({ ...record, size: table?.length ?? 0, heading: headingOf(table ?? "").slice(0, 200) }, `state:${id}`);
}

/** Keeps the latest states, and the last state of each of the latest tables. */
async function prune(items, isUnwanted = () => false) {
  const [families, contents] = [new Set(), new Set()];
  let characters = 0;
  (await newestFirst(items)).forEach((record, age) => {
    const family = record.brought?.family;
    const isLastOfTable = family && !families.has(family) && families.size < MOST.tables;
    const size = contents.has(contentsOf(record)[0]) ? 0 : record.size;
    if (isUnwanted(record) || (age >= MOST.states && !isLastOfTable) || characters + size > MOST.characters) {
      return items.delete(`state:${record.id}`);
    }
    characters += size;
    if (family) families.add(family);
    for (const key of contentsOf(record)) contents.add(key);
  });
  for (const prefix of ["text", "file"]) {
    for (const key of await result(items.getAllKeys(named(prefix)))) if (!contents.has(key)) items.delete(key);
  }
}

/** Says whether it was stored. The student's own table becomes the one that follows them. */
export async function keep(id, calculator, state) {
  const isKept = await transact("readwrite", async (items) => {
    await put(items, id, calculator, state, userId);
    if (isOwn(state)) items.put(id, FOLLOWED);
    await prune(items);
    return true;
  });
  // Only now: leaving the page aborts a write, and the tab would point to nothing.
  if (isKept && isOwn(state)) followInThisTab(id);
  return isKept;
}

export function recall(id) {
  return transact("readonly", async (items) => {
    const record = ifMine(await result(items.get(`state:${id}`)));
    if (!record) return undefined;
    const [table, file] = await Promise.all(contentsOf(record).map((key) => result(items.get(key))));
    return { calculator: record.calculator, state: { fields: record.fields, table, brought: record.brought && { ...record.brought, file } } };
  });
}

/** For each table, the last state of its last version, without the text. */
export async function keptTables() {
  const latest = new Map();
  for (const record of (await transact("readonly", newestFirst)) ?? []) {
    const { family, editedAt } = record.brought ?? {};
    if (family && ifMine(record) && !(latest.get(family)?.brought.editedAt >= editedAt)) latest.set(family, record);
  }
  return [...latest.values()];
}

/** Names the state whose table other calculators take up, in this tab and in new ones. An empty id sets it aside. */
export function follow(id) {
  followInThisTab(id);
  return transact("readwrite", (items) => items.put(id, FOLLOWED));
}

function followInThisTab(id) {
  try {
    sessionStorage.setItem(TAB_FOLLOWS, id);
  } catch {
    // storage is turned off
  }
}

export function followed() {
  return transact("readwrite", async (items) => {
    const [table, model] = await Promise.all(FIRST_RELEASE.map((key) => result(items.get(key))));
    if (!ifMine(table)) return sessionStorage.getItem(TAB_FOLLOWS) ?? result(items.get(FOLLOWED));
    const id = randomId();
    await put(items, id, "", fromFirstRelease(table.value, ifMine(model)?.value), table.owner);
    for (const key of FIRST_RELEASE) items.delete(key);
    const inUse = model?.value.inUse ? id : "";
    items.put(inUse, FOLLOWED);
    return inUse;
  });
}

export function forgetTable(family) {
  return transact("readwrite", (items) => prune(items, (record) => ifMine(record) && record.brought?.family === family));
}

/** All that this account could see. Another's work, left when its sign-in ran out, waits for its owner. */
export async function forgetTablesOf(items, account) {
  items.delete(FOLLOWED);
  for (const key of FIRST_RELEASE) if (isShownTo(account, await result(items.get(key)))) items.delete(key);
  await prune(items, (record) => isShownTo(account, record));
}
