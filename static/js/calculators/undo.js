// Every change to the data is announced where it was made, and can be taken back.
const MOST_STEPS = 50;
/** Where a change is announced, if not by the table. */
const PLACES = { moved: ".points", returned: ".points", steps: ".steps-change" };

export class Undo {
  #past = [];
  #future = [];
  #gesture = null;
  #what = "";
  #isFocused = false;

  constructor(page) {
    this.page = page;
    this.line = page.form.querySelector(".last-change");
    [this.status, this.undo, this.redo] = this.line.children;
    this.undo.addEventListener("click", () => this.#step(this.#past, this.#future));
    this.redo.addEventListener("click", () => this.#step(this.#future, this.#past));
    page.form.addEventListener("updated", () => this.#place());
    page.form.querySelector(".own-table")?.addEventListener("toggle", () => this.#place());
  }

  /**
   * `what` names the announcement. Changes that share a `gesture`, as the keys typed in one cell do, are one step.
   * `effect` is done with the change, and again when it is redone.
   */
  change(state, cause, what, { gesture = null, effect } = {}) {
    if (gesture === null || gesture !== this.#gesture) {
      this.#past = [...this.#past.slice(1 - MOST_STEPS), { state: this.page.state, what, effect }];
      this.#announce(what, what);
    }
    this.#gesture = gesture;
    this.#future = [];
    this.#offer();
    effect?.();
    this.page.set(state, cause);
  }

  #step(from, to) {
    const step = from.pop();
    const isRedo = to === this.#past;
    to.push({ ...step, state: this.page.state });
    this.#gesture = null;
    this.#announce(isRedo ? step.what : "undone", step.what);
    this.#offer();
    this.#isFocused = true;
    if (isRedo) step.effect?.();
    this.page.set(step.state, "load");
  }

  #announce(words, what) {
    this.status.textContent = this.status.dataset[words];
    this.#what = what;
    this.line.hidden = false;
    this.#place();
  }

  #offer() {
    this.undo.hidden = !this.#past.length;
    this.redo.hidden = !this.#future.length;
  }

  // The place under a chart goes with each reply.
  #place() {
    const { form } = this.page;
    const byTable = form.querySelector(".own-table:not([open])") ? ".steps-change" : ".table-change";
    const place = form.querySelector(PLACES[this.#what] ?? byTable) || form.querySelector(".points");
    if (this.line.parentNode !== place) place.append(this.line);
    if (this.#isFocused && document.activeElement === document.body) this.line.querySelector("button:not([hidden])").focus({ preventScroll: true });
    this.#isFocused = false;
  }
}
