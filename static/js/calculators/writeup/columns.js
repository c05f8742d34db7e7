// An excerpt keeps the names that the columns had when it was taken, in `was:columns`, and the server matches them
// with the present names by place. So when a column is added, deleted or moved, these lists must follow.
import { valueOf } from "../state.js";

export const COLUMNS = "was:columns";

/** [name, kind] in the order written, which JSON.parse would lose for a name such as 2020. */
const pairsOf = (written) => [...written.matchAll(/("(?:[^"\\]|\\.)*"): *("\w+")/g)].map(([, name, kind]) => [JSON.parse(name), JSON.parse(kind)]);
const asWritten = (pairs) => `{${pairs.map((pair) => pair.map((part) => JSON.stringify(part)).join(": ")).join(", ")}}`;
export const columnsOf = (state) => pairsOf(valueOf(state, COLUMNS));

/** For a table whose columns were named `before`, and are these pairs `now`. */
export function realigned(excerpt, before, now) {
  const known = columnsOf(excerpt);
  const isRetyped = before.length === now.length && now.some(([name]) => !before.includes(name));
  if (isRetyped || known.length !== before.length) return excerpt;
  const taken = known.map(([name]) => name);
  // A new column may take a name that this excerpt still has for another.
  const isElsewhere = (name) => taken.includes(name) && now.some(([other]) => other === before[taken.indexOf(name)]);
  const unused = (name) => (isElsewhere(name) ? unused(`${name}'`) : name);
  const pairs = now.map(([name, kind]) => known[before.indexOf(name)] ?? [unused(name), kind]);
  return { ...excerpt, fields: { ...excerpt.fields, [COLUMNS]: [asWritten(pairs)] } };
}
