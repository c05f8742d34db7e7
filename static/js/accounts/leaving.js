// Signing out, or in as somebody else, deletes what only this browser has. So it asks first.
import { keptTables } from "../calculators/memory.js";
import { sizes, watchOtherPages } from "../calculators/writeup/store.js";
import { config } from "../core/page.js";
import { Shelf } from "../core/storage.js";
import { standingMarks } from "../study/pass-marks.js";

const LONGEST_NAME = 80;
const notes = document.getElementById("left-behind");
const [report, drafts] = notes.children;
const names = JSON.parse(drafts.dataset.names);
// For each shelf that holds a person's work: where an item can be finished, and words to know it by.
const DRAFTS = {
  edits: (_, { address, text }) => [address, text.match(/^# +(\S.*)/m)?.[1]],
  "private-card": (address, { answer }) => [address, answer],
  "refused-notes": (_, { card, note }) => [`${config.root}cards/${card}`, `${names.note}: ${note}`],
  list(key, { typed, over }) {
    const [address, field] = key.split("#");
    return field === "ticks" ? [address, names.ticks] : typed && typed !== over && [address, typed];
  },
  draft: (_, { unsent }) => unsent && [unsent, names.ticket],
  "quick-pass": () => standingMarks().length && [`${config.root}exam/pass`, names.pass],
};
// A shared table or the course's is lost only if it has been edited.
const isOnlyHere = ({ brought }) => !brought.borrowed || brought.version !== brought.family;
let tables = [];
let hasLooked = false;
let tappedEarly;

/** Ahead of the question, since IndexedDB cannot answer while a form is being sent. */
async function look() {
  const [{ entries, pins }, kept] = await Promise.all([sizes(), keptTables()]);
  report.hidden = !entries && !pins;
  tables = kept.filter(isOnlyHere).map(({ heading }) => [drafts.dataset.tables, `${names.table}: ${heading}`]);
  listDrafts();
}

function listDrafts() {
  const found = Object.entries(DRAFTS).flatMap(([name, read]) => new Shelf(name).entries().map((entry) => read(...entry)));
  const items = [...found, ...tables].filter(Boolean).map(([href, words]) => {
    const item = document.createElement("li");
    const textContent = words?.trim().slice(0, LONGEST_NAME) || names.card;
    item.append(Object.assign(document.createElement("a"), { href, textContent }));
    return item;
  });
  drafts.querySelector("ul").replaceChildren(...items);
  drafts.hidden = !items.length;
}

function leavesAccount(form) {
  if (!form.matches("[data-signs-in]")) return form.id === "sign-out";
  return form.elements.username.value.trim().toLowerCase() !== notes.dataset.account.toLowerCase();
}

function agrees() {
  listDrafts(); // another tab may have been typed in
  const lines = [...notes.querySelectorAll(":scope > :not([hidden]) :is(span, li)")];
  const losses = lines.map((line) => (line.matches("li") ? "• " : "") + line.textContent);
  return !losses.length || confirm([...losses, notes.dataset.question].join("\n"));
}

function ask(event) {
  if (!leavesAccount(event.target) || (hasLooked && agrees())) return;
  if (!hasLooked) tappedEarly = event.submitter;
  event.preventDefault();
  event.stopPropagation();
}

document.addEventListener("submit", ask, true);
watchOtherPages(look);
look().finally(() => {
  hasLooked = true;
  tappedEarly?.click();
});
listDrafts();
