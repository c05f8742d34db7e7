// Hides results that no longer match the form, and says why in their place.
const GRACE_MS = 600;

export class Veil {
  #timer = null;

  constructor(form) {
    this.form = form;
    this.status = form.querySelector(".live-status");
    /** Whether the results on show belong to an older state. */
    this.isBehind = false;
  }

  /** The form has changed. A prompt reply replaces the results before this hides them, so a slider does not flicker. */
  doubt() {
    this.isBehind = true;
    if (!this.form.matches(".stale")) this.#timer ??= setTimeout(() => this.draw(this.status.dataset.slow), GRACE_MS);
  }

  /** Newer results have come, though not the newest. */
  extend() {
    this.#stopTimer();
    if (this.isBehind) this.doubt();
  }

  draw(message, { offerButton = false } = {}) {
    this.#stopTimer();
    this.isBehind = true;
    this.#show(message, offerButton);
    this.form.dispatchEvent(new Event("stale"));
  }

  /** A request has failed. If it was only for a section, the other results are still true. */
  fail(message, options) {
    if (this.isBehind) return this.draw(message, options);
    for (const button of this.form.querySelectorAll("[open] > .pending")) {
      const line = button.parentNode.querySelector(".problem") ?? button.parentNode.insertBefore(document.createElement("p"), button);
      Object.assign(line, { className: "problem", textContent: message });
    }
  }

  lift() {
    this.#stopTimer();
    this.isBehind = false;
    this.#show("", false);
    this.form.classList.remove("loading");
  }

  #show(message, offerButton) {
    this.form.classList.toggle("stale", Boolean(message));
    // Every element inherits this, so a change to it has the whole form styled anew.
    if (message) this.form.style.setProperty("--veil", JSON.stringify(message));
    if (this.status.textContent !== message) this.status.textContent = message;
    this.status.nextElementSibling.hidden = !offerButton;
  }

  #stopTimer() {
    clearTimeout(this.#timer);
    this.#timer = null;
  }
}
