// Stores the page of cards that the service worker shows with no signal. Browsers allow this only under HTTPS or on localhost.
import { config } from "../core/page.js";
import { Shelf } from "../core/storage.js";

const PRIVATE = `statcards:${config.root}:private`;
const STUDY = `${config.root}study`;
const LANGUAGE_SWITCHED = `${config.root}language`; // the service worker's mark
const RENEW_AFTER_MS = 6 * 3600 * 1000;

const shelf = new Shelf("offline");
let storing = Promise.resolve();

export const forgetKeptPages = () => globalThis.caches?.delete(PRIVATE);

/** Something has been changed that the kept page may depend on. */
export const markKeptPageOld = () => shelf.get("page") && shelf.put("changed", Date.now());

// The cache is opened first, so that a reply which comes after signing out has nowhere to stay.
async function store(search) {
  const cache = await caches.open(PRIVATE);
  const changed = shelf.get("changed");
  const reply = await fetch(`${STUDY}/kept${search}`);
  if (!reply.ok || reply.redirected) return;
  const images = (await reply.clone().text()).matchAll(/<img [^>]*?src="([^"]+)"/g);
  await cache.put(STUDY, reply);
  await cache.delete(LANGUAGE_SWITCHED);
  if (!(await caches.has(PRIVATE))) return;
  shelf.put("page", { search, at: Date.now() });
  if (shelf.get("changed") === changed) shelf.remove("changed");
  const figures = [...new Set([...images].map(([, address]) => address))].filter((address) => address.startsWith(config.root));
  await Promise.allSettled([`${config.root}offline`, ...figures].map((address) => cache.add(address)));
}

const storeInTurn = (search) => (storing = storing.then(() => store(search)).catch(() => {}));

/** `search` is the query of the Study page's address. */
export async function keepForOffline(search) {
  if (!(await navigator.serviceWorker?.register(`${config.root}service-worker.js`).catch(() => null))) return;
  // Or a browser that is short of room, or Safari after a week, may clear grades that have not been sent.
  if (!shelf.get("page")) navigator.storage?.persist?.().catch(() => {});
  await storeInTurn(search);
}

/** On any other page of an account: a kept page that is out of date is fetched again, and another account's is erased. */
export async function renewKeptPage() {
  if (!(await globalThis.caches?.has(PRIVATE))) return;
  const page = shelf.get("page");
  if (!page) await forgetKeptPages();
  const isOld = !page || shelf.get("changed") || Math.abs(Date.now() - page.at) > RENEW_AFTER_MS;
  if (!isOld && !(await caches.match(LANGUAGE_SWITCHED))) return;
  const query = new URLSearchParams(page?.search);
  for (const name of ["lang", "more"]) query.delete(name);
  await storeInTurn(`?${query}`);
}
