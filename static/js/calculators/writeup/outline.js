// “My report” as plain data. Like a page's state it is never altered, only replaced.
//
//   title
//   entries  in order: { id, title } and one of `text`, `excerpt` or `models`, a list of excerpts
//   pins     the excerpts of the pinned models
//   tables   by id: { text, reading, columns, families, version, editedAt, borrowed }, which excerpts name in `table`
//
// An excerpt is { calculator, fields, table, section }: a request, and never its numbers.
import { headingOf, only, randomId, valueOf, without } from "../state.js";
import { COLUMNS, columnsOf, realigned } from "./columns.js";

export const EMPTY = { title: "", entries: [], pins: [], tables: {} };
/** These say how a table's text is read, so they change with it. Its steps and roles belong to each excerpt. */
const READING = ["separator", "decimal", "header", "transposed", "skip_lines", "day_first", "keep_totals"];
const OF_THE_PAGE = /^(card|lesson|preset|embedded|calculator|open|title|shape|was|was:.*|.*:expression)$/;

export const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);
export const isEmpty = ({ entries, pins }) => !entries.length && !pins.length;
export const excerptsOf = (entry) => (entry.excerpt ? [entry.excerpt] : (entry.models ?? []));
const sorted = (fields, wanted) => Object.fromEntries(Object.keys(fields).sort().filter(wanted).map((name) => [name, fields[name]]));
const readingOf = ({ fields }) => sorted(only(fields, READING), (name) => fields[name].some(Boolean));

export function tablesFor(excerpts, tables) {
  return only(tables, excerpts.map(({ table }) => table));
}

export function withoutUnusedTables(outline) {
  return { ...outline, tables: tablesFor([...outline.entries.flatMap(excerptsOf), ...outline.pins], outline.tables) };
}

export function heldFrom(state) {
  const { family, version, editedAt = 0, borrowed = true } = state.brought ?? {};
  const columns = columnsOf(state).map(([name]) => name);
  return { text: state.table, reading: readingOf(state), columns, families: family ? [family] : [], version, editedAt, borrowed };
}

export const withTable = (outline, id, table) => ({ ...outline, tables: { ...outline.tables, [id]: table } });
const idOfFamily = ({ tables }, family) => Object.keys(tables).find((id) => tables[id].families.includes(family));

/** As when another table has been pasted over the grid. */
function sharesNoColumn(text, other) {
  const [names, others] = [text, other].map((each) => headingOf(each).split(/[\t;,|\s]+/).filter(Boolean));
  return names.length > 1 && !names.some((name) => others.includes(name));
}

/** Follows a correction of a table that the outline holds: a later edit, its undoing, or another way to read it. */
export function corrected(outline, state, before = state) {
  const id = state.brought && idOfFamily(outline, state.brought.family);
  if (!id || sharesNoColumn(outline.tables[id].text, state.table)) return outline;
  const [held, { family, version, editedAt }] = [outline.tables[id], state.brought];
  // A saved link's table is dated by its opening, so only an edit of it can be later.
  const isLater = editedAt > held.editedAt && version !== family;
  if (!isLater && held.version !== before.brought?.version && held.text !== before.table) return outline;
  return withTable(outline, id, { ...heldFrom(state), columns: held.columns, families: held.families, borrowed: held.borrowed });
}

/** Notes the columns that the server has just found in a state's table. */
export function withColumnsRead(outline, state) {
  const id = state.brought && idOfFamily(outline, state.brought.family);
  const [held, now] = [outline.tables[id], columnsOf(state)];
  const columns = now.map(([name]) => name);
  if (held?.text !== state.table || !isSame(held.reading, readingOf(state)) || !now.length || isSame(held.columns, columns)) return outline;
  const followed = (excerpt) => (excerpt.table === id ? realigned(excerpt, held.columns, now) : excerpt);
  const entries = outline.entries.map((entry) => {
    if (entry.excerpt) return { ...entry, excerpt: followed(entry.excerpt) };
    return entry.models ? { ...entry, models: entry.models.map(followed) } : entry;
  });
  return withTable({ ...outline, entries, pins: outline.pins.map(followed) }, id, { ...held, columns });
}

export function isCorrection(state, before) {
  const isSameTable = state.brought && state.brought.family === before.brought?.family;
  return isSameTable && (state.brought.version !== before.brought.version || !isSame(readingOf(state), readingOf(before)));
}

/** Gives the excerpt of a page's state, and the outline with its table. */
export function excerpted(outline, state, calculator, section) {
  const isOwn = state.table && !state.fields.data?.some(Boolean);
  // By these the server tells what has happened to the data since.
  const marks = [isOwn && COLUMNS, valueOf(state, "moved") && "was:sample"];
  const isKept = (name) => (marks.includes(name) || !OF_THE_PAGE.test(name)) && state.fields[name].length;
  const fields = sorted(without(state.fields, READING), isKept);
  if (!isOwn) return [{ calculator, fields, section }, outline];
  const fresh = heldFrom(state);
  const isTwin = ([, held]) => held.text === fresh.text && isSame(held.reading, fresh.reading);
  const caughtUp = withColumnsRead(corrected(outline, state), state);
  // An older edit that is still on the screen is held apart: what is added must be what was seen.
  const [table, held] = Object.entries(caughtUp.tables).find(isTwin) ?? [randomId(), { ...fresh, families: [] }];
  const families = [...held.families, ...fresh.families.filter((family) => !idOfFamily(caughtUp, family))];
  return [{ calculator, fields, table, section }, withTable(caughtUp, table, { ...held, families })];
}

/** The state from which a calculator's page shows an excerpt. */
export function stateOf({ calculator, fields, table, section }, tables) {
  const held = tables[table];
  const state = { fields: { ...fields, ...held?.reading, calculator: [calculator], open: [section] }, table: held?.text ?? "" };
  if (!held) return state;
  const { families: [family = table], version = table, editedAt, borrowed } = held;
  return { ...state, brought: { family, version, editedAt, borrowed, model: {}, settings: {} } };
}

/** So that what is corrected on that page comes back here. */
export function opened(outline, id) {
  const held = outline.tables[id];
  return held && !held.families.length ? withTable(outline, id, { ...held, families: [id], version: id }) : outline;
}

export function withEntryAt(outline, place, entry) {
  const entries = outline.entries.filter(({ id }) => id !== entry.id);
  entries.splice(place, 0, entry);
  return { ...outline, entries };
}

export function withEntryChanged(outline, id, changes) {
  return { ...outline, entries: outline.entries.map((entry) => (entry.id === id ? { ...entry, ...changes } : entry)) };
}

/** Half of a character, as a cut paste can leave, would make the whole unreadable to the server. */
export const written = (outline) => JSON.stringify(outline, (_, value) => (typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value));
