// Erases an account's data from this browser, on the page that follows its signing out or deletion.
import { forgetTablesOf, transact } from "../calculators/memory.js";
import { forgetReportOf } from "../calculators/writeup/store.js";
import { meta } from "../core/page.js";
import { forgetAccount, forgetKeptPages } from "../core/storage.js";

const { id, deleted } = JSON.parse(meta("departed"));

// A grade given in another tab meanwhile waits for the next sign-in.
forgetAccount(id, deleted ? null : "outbox");
forgetKeptPages();
transact("readwrite", (items) => {
  forgetReportOf(items, String(id));
  return forgetTablesOf(items, String(id));
});
