// The first release remembered one table, with pairs of name and value: common ones, and each calculator's own.
import { broughtNow, without } from "./state.js";

function asFields(pairs) {
  const fields = {};
  for (const [name, value] of pairs) (fields[name] ??= []).push(value);
  return fields;
}

export function fromFirstRelease(table, { common = [], own = {} } = {}) {
  const shared = without(asFields(common), ["x"]);
  const settings = Object.fromEntries(Object.entries(own).map(([address, pairs]) => [address, { ...shared, ...asFields(pairs) }]));
  // These two were a panel calculator's guesses, and must not become facts about the table.
  for (const address of Object.keys(settings)) {
    if (!/\/panel(-layout)?$/.test(address)) settings[address] = without(settings[address], ["entity", "time"]);
  }
  return { fields: {}, table, brought: { ...broughtNow(), model: without(shared, ["entity", "time"]), settings } };
}
