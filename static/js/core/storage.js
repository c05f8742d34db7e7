// One account's data in this browser. Each item has a key of its own, so two tabs never overwrite each other.
import { config, userId } from "./page.js";

export const GUEST = "guest";
/** The cache of the pages that are kept for offline study. */
export const PRIVATE = `statcards:${config.root}:private`;
const prefixOf = (account) => `statcards:${config.root}:${account}:`;

function storedKeys(prefix) {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  } catch {
    return []; // storage is turned off
  }
}

export class Shelf {
  #prefix;
  /** What could not be stored, because storage is off or full, lasts only as long as the page. */
  unstored = new Map();

  constructor(name, account = userId ?? GUEST) {
    this.#prefix = `${prefixOf(account)}${name}:`;
  }

  put(key, value) {
    try {
      localStorage.setItem(this.#prefix + key, JSON.stringify(value));
      this.unstored.delete(key);
    } catch {
      this.unstored.set(key, value);
    }
  }

  remove(key) {
    if (!this.unstored.delete(key) && storedKeys(this.#prefix + key).length) localStorage.removeItem(this.#prefix + key);
  }

  get(key) {
    return new Map(this.entries()).get(key);
  }

  /** Pairs of key and value, in order of key. */
  entries() {
    const stored = storedKeys(this.#prefix).map((key) => [key.slice(this.#prefix.length), JSON.parse(localStorage.getItem(key))]);
    return [...stored, ...this.unstored].filter(([, value]) => value).sort(([a], [b]) => (a < b ? -1 : 1));
  }
}

export const forgetKeptPages = () => globalThis.caches?.delete(PRIVATE);

export function forgetAccount(account, sparedShelf) {
  const spared = sparedShelf ? storedKeys(`${prefixOf(account)}${sparedShelf}:`) : [];
  for (const key of storedKeys(prefixOf(account))) if (!spared.includes(key)) localStorage.removeItem(key);
}
