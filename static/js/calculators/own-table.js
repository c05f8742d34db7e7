// The student's own table on a calculator's page: pasted, uploaded or typed, and remembered from page to page.
import { openGrid } from "./grid.js";
import { forget, recall, store } from "./memory.js";
import { post, reasonOf } from "./request.js";

const FILE_OPTIONS = ["sheet", "encoding"];
const NOT_SETTINGS = ["table", "file", "data", "was", "shape", "frame", "csrf_token", "title", "calculator", "card", "lesson", "preset", ...FILE_OPTIONS];

export class OwnTable {
  #file = null;
  #fileIsDue = false;
  #restoring = null;
  /** Whether this page's table is the remembered one. A card's example or a shared table must not displace it. */
  #remembered = false;
  #stored = "";

  constructor(form, update) {
    this.form = form;
    this.update = update;
    this.panel = form.querySelector(".own-table");
    this.box = form.elements.table;
    this.cells = this.panel.querySelector(".cells");
    this.calculator = form.getAttribute("action");
    this.#listen();
    if (!form.matches(".guided") && !("saved" in this.panel.dataset)) this.#arrive();
  }

  get isLarge() {
    return this.box.value.length > Number(this.panel.dataset.largestLive);
  }

  /** An address would reopen this page only if its table, when it has one, is remembered. */
  get isAddressable() {
    return this.#remembered || !this.box.value || this.form.matches(".guided");
  }

  /** Deals with a change to one of its own controls, and says whether that needs no more handling. */
  handles(target) {
    if (target === this.box) this.#edited();
    else if (target.name === "file") this.#take(target.files[0]);
    else if (FILE_OPTIONS.includes(target.name) && this.#file) this.#send();
    else if (target.name === "data") this.#switchTo(target.value);
    else return false;
    return true;
  }

  /** The next request: the form, or in its place the remembered settings; with the file, if that is yet to be read. */
  body() {
    const body = this.#restoring ?? new FormData(this.form);
    if (this.#fileIsDue) body.set("file", this.#file);
    return body;
  }

  /** Call it once the server has answered `body`, before the answer is shown. */
  receive(body, answer) {
    if (body === this.#restoring) this.#restoring = null;
    if (this.#fileIsDue && body.get("file") === this.#file) this.#fileIsDue = false;
    const uploaded = answer?.querySelector("[data-uploaded]");
    if (!uploaded) return;
    this.#closeGrid();
    this.#fill(uploaded.value);
    this.#adopt();
  }

  async afterUpdate() {
    if (this.panel.querySelector("[data-needs-attention]")) this.panel.open = true;
    // Read now: the student may switch to other data while the store is being waited for.
    const table = this.box.value;
    if (!this.#remembered || !table) return;
    const pairs = [...new FormData(this.form)].filter(([name]) => !NOT_SETTINGS.includes(name));
    const shared = ([name]) => [...this.form.querySelectorAll("[data-column], .reading [name], .structure select")].some((each) => (each.name ?? each.dataset.field) === name);
    const { common = [], own = {} } = (await recall("model")) ?? {};
    const others = common.filter((pair) => !shared(pair) && pair[0] !== "as_text");
    own[this.calculator] = pairs.filter((pair) => !shared(pair));
    await store("model", { inUse: this.#remembered, common: [...others, ...pairs.filter(shared)], own });
    if (table !== this.#stored && this.#remembered) await store("table", (this.#stored = table));
  }

  #listen() {
    this.box.addEventListener("paste", (event) => {
      const [file] = event.clipboardData.files;
      const text = event.clipboardData.getData("text");
      const replacesAll = this.box.selectionEnd - this.box.selectionStart === this.box.value.length;
      if (replacesAll) this.#startAfresh();
      // A text box takes seconds to lay out megabytes, so a large table goes in unseen.
      if (text.length > Number(this.panel.dataset.largestLive) && replacesAll) this.#replace(text);
      else if (file && !text) this.#take(file);
      else return;
      event.preventDefault();
    });
    this.cells.addEventListener("block", (event) => {
      if (event.detail.block.flat().length <= Number(this.panel.dataset.largestBlock)) return;
      event.preventDefault();
      if (this.box.value) return this.#say(this.panel.dataset.notForGrid);
      this.#closeGrid();
      this.#replace(event.detail.text);
    });
    this.panel.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
    this.panel.addEventListener("drop", (event) => {
      if (!event.dataTransfer.files.length) return;
      event.preventDefault();
      this.#take(event.dataTransfer.files[0]);
    });
    this.form.addEventListener("click", async (event) => {
      const { target } = event;
      if (target.matches("[data-grid]")) this.cells.hidden ? this.#openGrid() : this.#closeGrid();
      if (target.matches("[data-clear]")) this.#clear();
      if (target.matches("[data-restart]") && this.#remembered) {
        event.preventDefault();
        await this.#setAside();
        location.assign(target.href);
      }
    });
  }

  // A page opened with nothing in its address takes up the remembered table; one that came with it carries on.
  async #arrive() {
    const [table, model] = await Promise.all([recall("table"), recall("model")]);
    if (!table) return;
    if (this.box.value === table) {
      this.#remembered = true;
      this.#stored = table;
      if (this.form.dataset.method === "POST") {
        history.replaceState(history.state, "", this.calculator);
        return this.afterUpdate();
      }
    } else if (this.box.value) return;
    if (model?.inUse && !location.search && this.form.dataset.method === "GET") this.#restore(table, model);
  }

  #restore(table, { common = [], own = {} } = {}) {
    this.#fill((this.#stored = table));
    this.#adopt();
    this.#restoring = new FormData();
    for (const pair of [["table", table], ["was", "|"], ...common, ...(own[this.calculator] ?? [])]) this.#restoring.append(...pair);
    for (const option of this.panel.querySelectorAll(".reading :is(select, [type=text])")) option.value = this.#restoring.get(option.name) ?? "";
    this.form.elements.moved.value = this.#restoring.get("moved") ?? "";
    this.update();
  }

  async #switchTo(dataSet) {
    this.form.elements.moved.value = "";
    if (dataSet) {
      this.#closeGrid();
      this.#startAfresh();
      this.#fill("");
      if (this.#remembered) this.#setAside();
      return this.update();
    }
    const table = await recall("table");
    this.panel.open = true;
    if (table && !this.form.matches(".guided")) this.#restore(table, await recall("model"));
    else this.box.focus();
  }

  async #setAside() {
    this.#remembered = false;
    await store("model", { ...(await recall("model")), inUse: false });
  }

  #take(file) {
    if (!file) return;
    this.form.elements.file.value = "";
    if (file.size > Number(this.panel.dataset.largest)) return this.#say(this.panel.dataset.tooLarge);
    this.#startAfresh();
    this.#file = file;
    this.#send();
  }

  #send() {
    this.#fileIsDue = true;
    this.update();
  }

  #replace(text) {
    if (text.length > Number(this.panel.dataset.largest)) return this.#say(this.panel.dataset.tooLarge);
    this.#fill(text);
    this.#edited();
  }

  #edited() {
    this.#say("");
    if (!this.box.value.trim()) return;
    this.#adopt();
    this.form.classList.toggle("large", this.isLarge);
    this.update();
  }

  #adopt() {
    this.form.elements.data.value = this.form.elements.moved.value = "";
    this.#remembered = !this.form.matches(".guided");
  }

  #fill(text) {
    this.box.closest("label").hidden = true;
    this.box.value = text;
    this.#arrange();
  }

  #arrange() {
    this.box.closest("label").hidden = this.isLarge || !this.cells.hidden;
    this.panel.querySelector(".large-note").hidden = !this.isLarge;
    this.panel.querySelector("[data-grid]").setAttribute("aria-pressed", !this.cells.hidden);
    this.form.classList.toggle("large", this.isLarge);
  }

  // Choices about how to read one table must not apply to the next.
  #startAfresh() {
    this.#file = null;
    this.#fileIsDue = false;
    this.#say("");
    this.panel.querySelector("[data-part=upload]").replaceChildren();
    this.panel.querySelector("[data-part=categories]").replaceChildren();
    for (const option of this.form.querySelectorAll(".reading [name], .structure :is(select, input)")) option.value = "";
  }

  async #clear() {
    if (this.#remembered) await forget();
    this.#remembered = false;
    this.#stored = "";
    this.#closeGrid();
    this.#startAfresh();
    this.#fill("");
    this.update();
  }

  async #openGrid() {
    if (this.isLarge) return this.#say(this.panel.dataset.notForGrid);
    const reply = await post(this.panel.dataset.cells, new FormData(this.form));
    if (reply?.status !== 200) return this.#say(reply ? reasonOf(reply) : this.form.dataset.offline);
    const { rows, preamble } = JSON.parse(reply.text);
    if (!rows) return this.#say(this.panel.dataset.notForGrid);
    openGrid(this.cells, rows, this.panel.dataset.cellLabel, (text) => {
      this.box.value = text && preamble + text;
      this.form.elements.separator.value = text.includes("\t") ? "" : "none";
      this.#edited();
    });
    this.cells.hidden = false;
    this.#arrange();
  }

  #closeGrid() {
    this.cells.hidden = true;
    this.#arrange();
  }

  #say(message) {
    Object.assign(this.panel.querySelector(".table-status"), { textContent: message, hidden: !message });
  }
}
