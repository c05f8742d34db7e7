// What this browser has asked of the server. A request stays for a while after its delivery, because a page
// that is open, or kept for offline study, may be older than it is.
import { now, renderedAt } from "./clock.js";
import { newId } from "../core/ids.js";
import { Shelf } from "../core/storage.js";

const REMEMBERED_MS = 3 * 24 * 3600 * 1000;
const KEY_DIGITS = 13;

const waiting = new Shelf("outbox");
const delivered = new Shelf("delivered");
const inThisPage = new Set();
for (const [key, { received }] of delivered.entries()) {
  if (Math.abs(now() - received) > REMEMBERED_MS) delivered.remove(key);
  else if (received < renderedAt) inThisPage.add(key);
}

const entries = () => [...new Map([...waiting.entries(), ...delivered.entries()])].sort(([a], [b]) => (a < b ? -1 : 1));

/** Pairs of key and request, oldest first. */
export const pending = () => waiting.entries();
export const hasUnstored = () => waiting.unstored.size > 0;

/** The requests, delivered or not, that this page may not reflect, oldest first. */
export const sinceThisPage = () => entries().filter(([key]) => !inThisPage.has(key)).map(([, request]) => request);

/** The requests that had not been delivered by that time. */
export const since = (time) => entries().map(([, request]) => request).filter(({ received }) => !(received < time));

// A key begins with a time, but follows the last one whatever the clock does.
export function add(request) {
  const last = parseInt(entries().pop()?.[0] ?? "0", 10);
  const order = String(Math.max(Math.floor(now()), last + 1)).padStart(KEY_DIGITS, "0");
  waiting.put(`${order}-${newId()}`, request);
}

export const drop = (key) => waiting.remove(key);

/** Of a note, only the latest text is remembered, and as the server has it. */
export function settle(key, request, answer, received) {
  const isNote = ({ body }) => body?.note !== undefined;
  if (isNote(request)) {
    for (const [old, other] of delivered.entries()) if (other.path === request.path && isNote(other)) delivered.remove(old);
  }
  delivered.put(key, { ...request, ...(isNote(request) && { body: { note: answer.note } }), received });
  drop(key);
}
