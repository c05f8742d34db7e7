// A corrected file that is brought again is a new table. The report offers it, and never takes it unasked.
import { keptTables, recall } from "../memory.js";
import { headingOf } from "../state.js";
import { heldFrom, withTable } from "./outline.js";
import { find, fromTemplate } from "./view.js";

const columnsOf = (heading) => heading.slice(0, 200).trim().replace(/\s*[\t;,]\s*/g, " · ");

/** `replace` gets a change and its undoing. */
export async function offerNewerTables(draft, replace) {
  const kept = await keptTables();
  const { tables } = draft.outline;
  const known = Object.values(tables).flatMap(({ families, declined = [] }) => [...families, ...declined]);
  const offers = [];
  for (const [id, held] of Object.entries(tables)) {
    const isNewer = ({ brought, heading }) =>
      !brought.borrowed && !known.includes(brought.family) && brought.editedAt > held.editedAt && columnsOf(heading) === columnsOf(headingOf(held.text));
    const record = kept.find(isNewer);
    const state = record && (await recall(record.id))?.state;
    if (!state || state.table === held.text) continue;
    const offer = fromTemplate("offer");
    const when = new Date(state.brought.editedAt).toLocaleString(document.documentElement.lang, { dateStyle: "short", timeStyle: "short" });
    offer.querySelector("b").textContent = `${columnsOf(record.heading)} (${when})`;
    offer.querySelector("[data-use]").onclick = () => {
      offer.remove();
      replace((outline) => withTable(outline, id, heldFrom(state)), (outline) => withTable(outline, id, held));
    };
    offer.querySelector("[data-decline]").onclick = () => {
      offer.remove();
      const declined = (table) => ({ ...table, declined: [...(table.declined ?? []), state.brought.family] });
      draft.change((outline) => (outline.tables[id] ? withTable(outline, id, declined(outline.tables[id])) : outline));
    };
    offers.push(offer);
  }
  find("[data-offers]").replaceChildren(...offers);
}
