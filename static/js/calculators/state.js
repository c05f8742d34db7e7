// The one state of a calculator's page. It is never altered, only replaced, so an old one is all that Undo needs.
//
//   fields   every setting, as the lists of values that a form sends, by name
//   table    the table's text; undefined asks the server for the one that the page starts with
//   brought  only when the table is not the course's:
//     family, version   which table this is, and which edit of it
//     editedAt
//     borrowed          a shared or a card's table, which must not displace the student's own
//     file              the upload it came from, while another sheet or encoding can be chosen
//     model, settings   what was chosen for it on other calculators: in common, and on each

/** Fields that say which page this is. */
const ORIGIN = ["card", "lesson", "preset", "embedded"];
/** Fields that make sense only to the page that they came from. */
const LOCAL = [...ORIGIN, "calculator", "data", "title", "shape", "was", "was:columns", "was:made", "was:guesses"];

// crypto.randomUUID needs HTTPS.
export const randomId = () => Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36).padStart(7, "0")).join("");

const filtered = (fields, wanted) => Object.fromEntries(Object.entries(fields).filter(([name]) => wanted(name)));
export const only = (fields, names) => filtered(fields, (name) => names.includes(name));
export const without = (fields, names) => filtered(fields, (name) => !names.includes(name));

export const valueOf = (state, name) => state.fields[name]?.at(-1) ?? "";
export const withFields = (state, fields) => ({ ...state, fields: { ...state.fields, ...fields } });
/** Without a shape, the server sends all the controls again. */
export const redrawn = (state) => withFields(state, { shape: [] });
export const startOf = (state) => ({ fields: only(state.fields, [...ORIGIN, "calculator"]) });
export const isOwn = (state) => Boolean(state.brought && !state.brought.borrowed);

export function broughtNow({ borrowed = false, id = randomId(), file } = {}) {
  return { family: id, version: id, editedAt: Date.now(), borrowed, file, model: {}, settings: {} };
}

/** The line that names the columns. */
export const headingOf = (table) => /^(?!#source ).*\S.*$/m.exec(table.slice(0, 100_000))?.[0] ?? "";

/** Another table, or a data set. Only the steps pass to it, and the server keeps them if it has the same columns. */
export function withData(state, kind, { table = "", dataSet = "", file }) {
  const fields = { ...without(state.fields, [...kind.tableFields, "title", "shape"]), ...only(state.fields, ["steps"]) };
  const borrowed = Boolean(state.brought?.borrowed) && headingOf(table) === headingOf(state.table);
  return {
    fields: { ...fields, data: [dataSet], moved: [""], "was:columns": ["{}"] },
    table,
    brought: table ? broughtNow({ borrowed, file }) : undefined,
  };
}

export function withEdit(state, table) {
  const brought = { ...(state.brought ?? broughtNow({ borrowed: true })), version: randomId(), editedAt: Date.now() };
  return { ...state, table, brought };
}

/** Notes this calculator's choices beside the table, for the calculators that are opened next. */
export function withChoicesNoted(state, kind) {
  if (!state.brought) return state;
  const chosen = filtered(state.fields, (name) => kind.modelFields.includes(name) && state.fields[name].some(Boolean));
  const model = { ...without(state.brought.model, kind.tableFields), ...only(state.fields, kind.tableFields), ...chosen };
  const settings = { ...state.brought.settings, [kind.address]: without(state.fields, [...LOCAL, ...kind.tableFields]) };
  return { ...state, brought: { ...state.brought, model, settings } };
}

/** A table from another page, with its model and with what was last set for it on this calculator. */
export function takenUp(here, kind, { table, brought }) {
  const model = only(brought?.model ?? {}, [...kind.tableFields, ...kind.modelFields]);
  const fields = { ...brought?.settings[kind.address], ...model, ...startOf(here).fields, data: [""], was: ["|"] };
  if (here.fields.open?.length) fields.open = here.fields.open;
  return { fields, table, brought };
}

/** The next step: the sender's whole form goes on top, and the server keeps of it what means the same here. */
export function handedOver(here, kind, sent) {
  return withFields(takenUp(here, kind, sent), without(sent.fields, [...ORIGIN, "open", "title", "shape", "was:guesses"]));
}

/** A state of this calculator, kept by an earlier page. */
export function reopened(here, kept) {
  return { ...kept, fields: { ...without(kept.fields, ORIGIN), ...only(here.fields, ORIGIN) } };
}
