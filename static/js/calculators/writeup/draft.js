// The outline that the report's page shows: what is stored, with the changes that are not stored yet on top of it.
import { EMPTY, withoutUnusedTables } from "./outline.js";
import { change, watchOtherPages } from "./store.js";

export class Draft {
  #stored = EMPTY;
  #unstored = [];
  #writes = Promise.resolve();
  isFailing = false;

  constructor(onChange) {
    this.onChange = onChange;
    watchOtherPages(() => this.sync());
    addEventListener("beforeunload", (event) => this.#unstored.length && event.preventDefault());
  }

  get outline() {
    return withoutUnusedTables(this.#unstored.reduce((outline, act) => act(outline), this.#stored));
  }

  /** `act` gives the next outline. It may be run again, on what another tab has stored meanwhile. */
  change(act) {
    this.#unstored.push(act);
    this.onChange();
    return this.sync();
  }

  sync() {
    return (this.#writes = this.#writes.then(async () => {
      const acts = [...this.#unstored];
      const stored = await change((outline) => acts.reduce((next, act) => act(next), outline));
      this.isFailing = !stored;
      if (stored) {
        this.#stored = stored;
        this.#unstored.splice(0, acts.length);
      }
      this.onChange();
    }));
  }
}
