// Holds a page's state, and tells the form, the results, the address and the browser's memory when it changes.
import { readFields } from "./form.js";
import { broughtNow, redrawn } from "./state.js";

export class Page {
  #watchers = [];

  constructor(form) {
    const { tableFields, modelFields, home, saved } = form.dataset;
    this.form = form;
    this.kind = { address: form.getAttribute("action"), tableFields: tableFields.split(" "), modelFields: modelFields.split(" ") };
    this.state = { fields: readFields(form), table: form.elements.table?.value ?? "" };
    // A saved table never changes, so its address can name it.
    if (this.state.table && !this.address) this.state.brought = broughtNow({ borrowed: true, id: saved === undefined ? undefined : home });
  }

  /** The address that reproduces the results on show; empty when they are of a table that no address may hold. */
  get address() {
    return this.form.querySelector(".results").dataset.address;
  }

  get isLarge() {
    return this.state.table?.length > Number(this.form.dataset.largestLive);
  }

  /** `watcher` gets the cause and the state before. */
  watch(watcher) {
    this.#watchers.push(watcher);
  }

  /**
   * The cause is one of:
   *   setting  a control was changed          data    the table or its points were
   *   section  a section was opened           note    nothing that the results depend on
   *   load     the form must follow the state reply   the form and the results now match it
   */
  set(state, cause) {
    const before = this.state;
    this.state = cause === "load" ? redrawn(state) : state;
    for (const watcher of this.#watchers) watcher(cause, before);
  }
}
