// The panel in which a table is pasted, typed or uploaded.
import { openGrid } from "./grid.js";
import { bodyOf, post, reasonOf } from "./request.js";
import { only, startOf, valueOf, withData, withEdit, withFields } from "./state.js";

const FILE_OPTIONS = ["sheet", "encoding"];

export class OwnTable {
  /** The last file chosen, which may have been refused. */
  #file = null;
  #isReplacing = false;
  /** A whole table that has been brought at once. When it has been read, the panel makes way for its results. */
  #brought = null;
  /** The text that the box and the grid show. */
  #shown;

  constructor(page, { updates, undo, keeper }) {
    Object.assign(this, { page, updates, undo, keeper, form: page.form });
    this.panel = this.form.querySelector(".own-table");
    this.box = this.form.elements.table;
    this.cells = this.panel.querySelector(".cells");
    this.#shown = page.state.table;
    this.#listen();
    page.watch((cause, before) => this.#follow(cause, before));
  }

  #listen() {
    const { box, panel } = this;
    // A selection by hand tends to miss the last line break.
    const selectsAll = () => !(box.value.slice(0, box.selectionStart) + box.value.slice(box.selectionEnd)).trim();
    box.addEventListener("beforeinput", () => (this.#isReplacing = selectsAll()));
    box.addEventListener("input", ({ inputType }) => {
      const line = box.value.slice(0, box.selectionStart).split("\n").length;
      const isPasted = inputType === "insertFromPaste";
      this.#typed(box.value, isPasted ? null : `line ${line}`, { isNew: this.#isReplacing });
      if (isPasted && this.#isReplacing) this.#brought = box.value;
      this.#isReplacing = false;
    });
    box.addEventListener("paste", (event) => {
      const [file] = event.clipboardData.files;
      const text = event.clipboardData.getData("text");
      // A text box takes seconds to lay out megabytes, so a large table goes in unseen.
      if (text.length > Number(this.form.dataset.largestLive) && selectsAll()) this.#replace(text);
      else if (file && !text) this.#take(file);
      else return;
      event.preventDefault();
    });
    this.cells.addEventListener("block", (event) => {
      if (event.detail.block.flat().length <= Number(panel.dataset.largestBlock)) return;
      event.preventDefault();
      if (this.page.state.table) this.#say(panel.dataset.notForGrid);
      else this.#replace(event.detail.text);
    });
    panel.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
    panel.addEventListener("drop", (event) => {
      if (!event.dataTransfer.files.length) return;
      event.preventDefault();
      this.#take(event.dataTransfer.files[0]);
    });
    panel.addEventListener("input", ({ target }) => {
      if (target.name === "file") this.#take(target.files[0]);
      else if (FILE_OPTIONS.includes(target.name)) this.#readAgain(target);
    });
    panel.addEventListener("click", ({ target }) => {
      if (target.matches("[data-grid]")) this.cells.hidden ? this.#openGrid() : this.#closeGrid();
      if (target.matches("[data-clear]")) this.#clear();
    });
    this.form.addEventListener("upload-status", ({ detail }) => this.#say(detail));
  }

  #follow(cause, before) {
    const { table = "", brought } = this.page.state;
    if (table !== this.#shown) {
      this.box.closest("label").hidden = true;
      this.box.value = this.#shown = table;
      if (!this.cells.hidden) this.#openGrid();
      this.#say("");
    } else if (cause !== "data" && !this.cells.hidden && valueOf(before, "separator") !== valueOf(this.page.state, "separator")) {
      this.#openGrid(); // or its next edit would write the table back as it was parted before
    }
    this.#arrange();
    for (const chooser of this.panel.querySelectorAll("[data-part=upload] select")) chooser.hidden = !brought?.file;
    if (cause !== "reply") return;
    if (this.panel.querySelector("[data-needs-attention]")) this.panel.open = true;
    else if (table === this.#brought && !this.form.querySelector("[data-failed]")) this.#makeWay();
    this.#brought = null;
  }

  #makeWay() {
    const { panel, form } = this;
    if (panel.contains(document.activeElement)) panel.querySelector("summary").focus({ preventScroll: true });
    panel.open = false;
    if (form.getBoundingClientRect().top < 0) form.scrollIntoView();
  }

  /** The student has changed the text in the box or the grid. */
  #typed(text, gesture, { isNew = false, fields = {} }) {
    const { state, kind } = this.page;
    const isEdit = !isNew && state.table && text;
    const next = withFields(isEdit ? withEdit(state, text) : withData(state, kind, { table: text }), fields);
    const edited = next.brought?.borrowed ? "copied" : "edited";
    this.#shown = text;
    this.#say("");
    this.#chooseOwn();
    this.undo.change(next, "data", isEdit ? edited : text ? "replaced" : "cleared", { gesture: isNew && state.table ? null : gesture });
  }

  #replace(table) {
    if (table.length > Number(this.panel.dataset.largest)) return this.#say(this.panel.dataset.tooLarge);
    this.#closeGrid();
    this.#chooseOwn();
    this.#brought = table;
    this.undo.change(withData(this.page.state, this.page.kind, { table }), "data", "replaced");
  }

  // The server's controls come later, and with no signal not at all.
  #chooseOwn() {
    this.form.elements.data.value = "";
  }

  #clear() {
    const { state } = this.page;
    const effect = () => state.brought && this.keeper.forget(state.brought.family);
    this.undo.change(startOf(state), "load", "cleared", { effect });
  }

  async #take(chosen) {
    if (!chosen) return;
    const isTooLarge = chosen.size > Number(this.panel.dataset.largest);
    // A copy, because a browser will not read a file again once it has been saved anew.
    const content = !isTooLarge && (await chosen.arrayBuffer().catch(() => null));
    this.form.elements.file.value = "";
    if (!content) return this.#say(isTooLarge ? this.panel.dataset.tooLarge : this.panel.dataset.notAFile);
    this.#upload({ name: chosen.name, content }, {});
  }

  #readAgain(chooser) {
    const isRefused = chooser.closest("[data-part=refusal]");
    const option = { [chooser.name]: [chooser.value] };
    // Until the file has been read, the chooser goes on naming what the table is.
    chooser.selectedIndex = Math.max(0, [...chooser.options].findIndex((each) => each.defaultSelected));
    this.#upload(isRefused ? this.#file : this.page.state.brought.file, option);
  }

  #upload(file, option) {
    const { page } = this;
    this.#file = file;
    this.#say("");
    this.updates.upload(file, withFields(withData(page.state, page.kind, {}), option), (table, fields) => {
      const hasChoice = FILE_OPTIONS.some((name) => name in fields);
      const next = withData(page.state, page.kind, { table, file: hasChoice ? file : undefined });
      this.#closeGrid();
      this.#brought = hasChoice && !Object.keys(option).length ? null : table; // its sheet may be yet to choose
      this.undo.change(withFields(next, only(fields, ["was:file", ...FILE_OPTIONS])), "data", "replaced");
    });
  }

  async #openGrid() {
    const { state, isLarge } = this.page;
    this.#closeGrid();
    if (isLarge) return this.#say(this.panel.dataset.notForGrid);
    const reply = state.table && (await post(this.panel.dataset.cells, bodyOf(state)));
    if (state.table !== this.page.state.table) return;
    if (state.table && reply?.status !== 200) return this.#say(reply ? reasonOf(reply) : this.panel.dataset.noGridOffline);
    const { rows, preamble } = state.table ? JSON.parse(reply.text) : { rows: [], preamble: "" };
    if (!rows) return this.#say(this.panel.dataset.notForGrid);
    openGrid(this.cells, rows, this.panel.dataset.cellLabel, (text, place) => {
      this.box.value = text && preamble + text;
      // The grid parts cells by tabs, whatever parted them before.
      this.form.elements.separator.value = text && !text.includes("\t") ? "none" : "";
      this.#typed(this.box.value, place && `cell ${place}`, { fields: { separator: [this.form.elements.separator.value] } });
    });
    this.cells.hidden = false;
    this.#arrange();
  }

  #closeGrid() {
    this.cells.hidden = true;
    this.#arrange();
  }

  #arrange() {
    const { isLarge, state } = this.page;
    this.box.closest("label").hidden = isLarge || !this.cells.hidden;
    this.panel.querySelector(".large-note").hidden = !isLarge;
    this.panel.querySelector("[data-grid]").setAttribute("aria-pressed", !this.cells.hidden);
    this.panel.classList.toggle("empty", !state.table);
    this.form.classList.toggle("large", isLarge);
  }

  #say(message) {
    this.panel.querySelector("[data-part=refusal]").replaceChildren();
    Object.assign(this.panel.querySelector(".table-status"), { textContent: message, hidden: !message });
  }
}
