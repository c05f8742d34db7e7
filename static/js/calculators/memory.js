// The student's table and model, kept in this browser. IndexedDB, because localStorage holds only a few megabytes.
import { config, userId } from "../core/page.js";

const STORE = "own-table";

async function transact(mode, act) {
  try {
    const opening = indexedDB.open(`statcards:${config.root}`);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    const database = await new Promise((resolve, onerror) => Object.assign(opening, { onsuccess: () => resolve(opening.result), onerror }));
    const transaction = database.transaction(STORE, mode);
    const request = act(transaction.objectStore(STORE));
    database.close(); // takes effect when the transaction is over
    // A write that has succeeded but not committed is lost if the page is left.
    await new Promise((oncomplete, onabort) => Object.assign(transaction, { oncomplete, onabort }));
    return request.result;
  } catch {
    return undefined; // with storage off or full, the table lasts as long as the page
  }
}

export const store = (key, value) => transact("readwrite", (items) => items.put({ value, owner: userId }, key));
export const forget = () => transact("readwrite", (items) => items.clear());

// What was brought before signing in stays available after it; what an account brought is shown to nobody else.
export async function recall(key) {
  const item = await transact("readonly", (items) => items.get(key));
  return item && (!item.owner || item.owner === userId) ? item.value : undefined;
}
