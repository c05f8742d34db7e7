// Asks the server for the results of entries. Only those whose request or table has changed are asked for again.
import { reasonOf } from "../request.js";
import { excerptsOf, tablesFor, written } from "./outline.js";

/** Throws the reason for a refusal, or an error with no message if there is no connection. */
export async function send(address, outline, body = new FormData()) {
  body.set("outline", written(outline));
  const reply = await fetch(address, { method: "POST", body }).catch(() => Promise.reject(new Error()));
  if (!reply.ok) throw new Error(reasonOf({ text: await reply.text() }).trim());
  return reply;
}

export class Results {
  #known = new Map();
  #isAsking = false;
  /** Nothing more is asked while this stands, until the request is another or `retry` is called. */
  #failure = null;

  constructor(address, onChange) {
    Object.assign(this, { address, onChange });
    addEventListener("online", () => this.retry());
  }

  get error() {
    return this.#failure?.error;
  }

  /** { title, html }, or undefined until they have come. */
  of(entry, tables) {
    return this.#known.get(keyOf(entry, tables));
  }

  retry() {
    this.#failure = null;
    this.onChange();
  }

  async ask(entries, tables, most) {
    const missing = entries.filter((entry) => excerptsOf(entry).length && !this.of(entry, tables)).slice(0, most);
    const keys = missing.map((entry) => keyOf(entry, tables));
    const question = [...keys].sort().join();
    if (this.#isAsking || this.#failure?.question === question) return;
    this.#failure = null;
    if (!missing.length) return;
    this.#isAsking = true;
    try {
      const reply = await send(this.address, { entries: missing, tables: tablesFor(missing.flatMap(excerptsOf), tables) });
      const parts = await reply.json().catch(() => Promise.reject(new Error()));
      missing.forEach(({ id }, place) => this.#known.set(keys[place], parts[id]));
    } catch (error) {
      this.#failure = { question, error };
    }
    this.#isAsking = false;
    this.onChange();
  }
}

function keyOf(entry, tables) {
  const stamp = ({ version, reading } = {}) => [version, reading];
  return JSON.stringify([Boolean(entry.excerpt), excerptsOf(entry).map((excerpt) => [excerpt, stamp(tables[excerpt.table])])]);
}
