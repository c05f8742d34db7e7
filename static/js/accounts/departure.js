// Erases an account's data from this browser, on the page that follows its signing out or deletion.
import { forget as forgetTable } from "../calculators/memory.js";
import { meta } from "../core/page.js";
import { forgetAccount, forgetKeptPages } from "../core/storage.js";

const { id, deleted } = JSON.parse(meta("departed"));

// A grade given in another tab meanwhile waits for the next sign-in.
forgetAccount(id, deleted ? null : "outbox");
forgetKeptPages();
forgetTable();
