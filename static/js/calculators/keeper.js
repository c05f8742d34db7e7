// Makes the state outlast the page. An address holds it if it can; if not, the browser does, and the address names it.
import { inLanguage, isRevisit, markVisited, showAddress, withQuery } from "./address.js";
import { follow, followed, forgetTable, keep, keptTables, recall } from "./memory.js";
import { noteScrollOnLeaving, scrollBackOnceDrawn } from "./scroll-place.js";
import { handedOver, isOwn, randomId, reopened, takenUp, withChoicesNoted } from "./state.js";

// Proxies refuse long addresses, and a sign-in link holds this one encoded again.
const LONGEST_ADDRESS = 1500;

export class Keeper {
  #id = randomId();
  /** The address that holds the whole state, if there is one. */
  #address;
  #writes = Promise.resolve();
  #queued = null;

  constructor(page, veil) {
    this.page = page;
    this.form = page.form;
    this.#address = page.address;
    page.watch((cause, before) => this.#changed(cause, before));
    this.form.addEventListener("stale", () => this.#keep());
    this.form.addEventListener("submit", (event) => event.submitter?.matches("[data-onward]") && this.#goOn(event));
    this.form.addEventListener("click", (event) => event.target.matches("[data-restart]") && this.#restart(event));
    addEventListener("pageshow", ({ persisted }) => persisted && isOwn(page.state) && follow(this.#id));
    noteScrollOnLeaving();
    this.#arrive(veil);
  }

  /** Deletes every state of a table, after what is still being written. */
  forget(family) {
    this.#writes = this.#writes.then(() => forgetTable(family));
  }

  async #arrive(veil) {
    const { page, form } = this;
    const query = new URLSearchParams(location.search);
    query.delete("lang");
    if (form.dataset.method === "POST") return this.#changed("reply", page.state);
    const { table } = page.state;
    const isNamed = query.has("kept");
    const isBare = !query.toString() && !isRevisit() && form.dataset.home === page.kind.address && form.elements.table;
    const lastId = form.elements.table && (await followed());
    const id = isNamed ? query.get("kept") : isBare && lastId;
    const kept = id && (await recall(id));
    if (page.state.table !== table) return; // the student has been quicker
    if (!kept) {
      if (isNamed) {
        this.#notice("missing").hidden = false;
        veil.lift();
      }
      return markVisited();
    }
    scrollBackOnceDrawn(form);
    if (!isNamed) page.set(takenUp(page.state, page.kind, kept.state), "load");
    else if (kept.calculator === page.kind.address) page.set(reopened(page.state, kept.state), "load");
    else page.set(handedOver(page.state, page.kind, kept.state), "load");
    this.#offerNewerVersion();
  }

  async #offerNewerVersion() {
    const { page } = this;
    const { family, editedAt } = page.state.brought ?? {};
    const newer = (await keptTables()).find(({ brought }) => brought.family === family && brought.editedAt > editedAt);
    const notice = this.#notice("newer");
    notice.hidden = !newer;
    notice.querySelector("button").onclick = async () => {
      const kept = await recall(newer.id);
      if (kept) page.set(takenUp(page.state, page.kind, kept.state), "load");
      notice.hidden = true;
    };
  }

  #changed(cause, before) {
    const { state } = this.page;
    // The old table's record stays, so that it can be found again.
    if (before.brought?.family !== state.brought?.family) this.#id = randomId();
    if (before.brought?.version !== state.brought?.version) this.#notice("newer").hidden = true;
    if (isOwn(before) && !state.brought) this.#writes = this.#writes.then(() => follow(""));
    if (cause === "reply") this.#address = this.page.address.length <= LONGEST_ADDRESS && !state.brought ? this.page.address : "";
    else if (cause !== "note" && cause !== "section") this.#address = "";
    if (this.#address) showAddress(withQuery(this.#address, (state.fields.open ?? []).map((name) => ["open", name])));
    // Settings alone will have an address of their own in a moment, unless the server is slow.
    else if (state.brought || cause === "reply" || this.form.matches(".stale")) this.#keep();
  }

  /** Changes that come faster than they can be written are written together. */
  #keep() {
    const write = { id: this.#id, state: this.page.state };
    if (this.#queued?.id === write.id) return Object.assign(this.#queued, write).done;
    this.#queued = write;
    this.#writes = write.done = this.#writes.then(async () => {
      if (this.#queued === write) this.#queued = null;
      const { id, state } = write;
      const isKept = await keep(id, this.page.kind.address, withChoicesNoted(state, this.page.kind));
      this.#notice("unkept").hidden = Boolean(isKept) || !state.brought;
      if (!isKept) return false;
      if (id === this.#id && !this.#address) showAddress(withQuery(this.#home(state), [["kept", id]]));
      return true;
    });
    return write.done;
  }

  /** The student's own work must not end when somebody deletes the link that it began on. */
  #home(state) {
    return state.brought?.family === this.form.dataset.home ? this.form.dataset.home : this.form.dataset.start;
  }

  // By an address rather than a POST, to which reload and Back cannot return.
  async #goOn(event) {
    const { form } = this;
    event.preventDefault();
    const target = event.submitter.getAttribute("formaction");
    if (await this.#keep()) return location.assign(inLanguage(withQuery(target, [["kept", this.#id]])));
    form.setAttribute("action", target);
    HTMLFormElement.prototype.submit.call(form);
    form.setAttribute("action", this.page.kind.address);
  }

  async #restart(event) {
    event.preventDefault();
    await this.#writes;
    if (!this.form.matches(".guided")) await follow("");
    location.assign(inLanguage(event.target.href));
  }

  #notice(name) {
    return this.form.querySelector(`[data-notice=${name}]`);
  }
}
