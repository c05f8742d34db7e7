// On a calculator's page: adds sections and models to “My report”, and passes corrections of the table on to it.
import { randomId, valueOf } from "../state.js";
import { COLUMNS } from "./columns.js";
import { corrected, excerpted, isCorrection, isSame, withColumnsRead } from "./outline.js";
import { change, sizes, watchOtherPages } from "./store.js";

export function watchTakeaways(page) {
  const words = document.getElementById("takeaway-words");
  const link = document.querySelector(".to-writeup");
  const calculator = page.kind.address.split("/").at(-1);
  const count = async () => (link.dataset.count = (await sizes()).entries || "");
  /** What was pressed while the results were being brought up to date. */
  let waiting = [];
  let lastColumns = null;

  function withSection(outline, section) {
    const [excerpt, next] = excerpted(outline, page.state, calculator, section);
    if (outline.entries.some((entry) => isSame(entry.excerpt, excerpt))) return [next, "already-added"];
    if (outline.entries.length >= words.dataset.mostEntries) return [outline, "too-many-entries"];
    return [{ ...next, entries: [...next.entries, { id: randomId(), title: "", excerpt }] }, "added"];
  }

  function withPin(outline, estimator) {
    const [excerpt, next] = excerpted(outline, page.state, calculator, estimator);
    const place = outline.pins.findIndex((pin) => isSame(pin, excerpt));
    if (place >= 0) return [next, "pinned", place + 1];
    if (outline.pins.length >= words.dataset.mostModels) return [outline, "too-many-models"];
    return [{ ...next, pins: [...next.pins, excerpt] }, "pinned", next.pins.length + 1];
  }

  async function take({ excerpt, pin }, section) {
    let said, number;
    const kept = await change((outline) => {
      [outline, said, number] = pin ? withPin(outline, pin) : withSection(outline, excerpt);
      return outline;
    });
    count();
    const answer = words.content.querySelector(`[data-say=${kept ? said : "unkept"}]`).cloneNode(true);
    answer.querySelector("b")?.append(`(${number})`);
    page.form.querySelector(`[data-excerpt="${section}"] ~ [role=status]`)?.replaceChildren(answer);
  }

  page.form.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-excerpt], [data-pin]")) return;
    const act = () => take(target.dataset, target.parentNode.querySelector("[data-excerpt]").dataset.excerpt);
    if (page.form.hasAttribute("aria-busy")) waiting.push(act);
    else act();
  });

  page.watch(async (cause, before) => {
    const { state } = page;
    if (cause === "reply") waiting.splice(0).forEach((act) => act());
    else if (cause !== "section" && cause !== "note") waiting = [];
    const columns = valueOf(state, COLUMNS);
    if (cause === "reply" && columns !== lastColumns) {
      lastColumns = columns;
      change((outline) => withColumnsRead(outline, state));
    }
    if (!isCorrection(state, before)) return;
    let isHeld = false;
    const kept = await change((outline) => {
      const next = corrected(outline, state, before);
      isHeld = next !== outline;
      return next;
    });
    document.getElementById("writeup-behind").hidden = Boolean(kept) || !isHeld;
  });

  watchOtherPages(count);
  count();
}
