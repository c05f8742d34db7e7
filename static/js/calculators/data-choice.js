// Choosing what to calculate with: a data set of the course, or a table that this browser has kept.
import { keptTables, recall } from "./memory.js";
import { takenUp, withData } from "./state.js";

export function watchDataChoice(page, undo) {
  const { form, kind } = page;
  const panel = form.querySelector(".own-table");
  /** The state that this page had when its table last gave way to a data set. */
  let left = null;

  async function takeUp(id) {
    const kept = await recall(id);
    if (kept) undo.change(takenUp(page.state, kind, kept.state), "load", "replaced");
    else list();
  }

  async function choose(dataSet) {
    if (page.state.table) left = page.state;
    if (dataSet) return undo.change(withData(page.state, kind, { dataSet }), "data", "replaced");
    if (panel) panel.open = true;
    if (left) return undo.change(left, "load", "replaced");
    if (!panel) return;
    const own = (await keptTables()).find(({ brought }) => !brought.borrowed);
    if (own) return takeUp(own.id);
    undo.change(withData(page.state, kind, {}), "data", "replaced");
    form.elements.table.focus();
  }

  async function list() {
    const others = (await keptTables()).filter(({ brought }) => brought.family !== page.state.brought?.family);
    const holder = panel.querySelector(".earlier");
    holder.hidden = !others.length;
    holder.querySelector("ul").replaceChildren(...others.map(entry));
  }

  function entry({ id, heading, brought }) {
    const when = new Date(brought.editedAt).toLocaleString(document.documentElement.lang, { dateStyle: "short", timeStyle: "short" });
    const textContent = heading.trim().replace(/\s*[\t;]\s*/g, " · ");
    const line = document.createElement("li");
    line.append(
      Object.assign(document.createElement("button"), { type: "button", className: "quiet", textContent, onclick: () => takeUp(id) }),
      Object.assign(document.createElement("small"), { textContent: when }),
    );
    return line;
  }

  form.addEventListener("input", ({ target }) => target.name === "data" && choose(target.value));
  panel?.addEventListener("toggle", () => panel.open && list());
  page.watch((cause) => {
    if (page.state.table !== "") left = null;
    if (cause === "reply" && panel?.open) list();
  });
}
