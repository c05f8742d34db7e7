// "Back to the cards" stays for as long as a detour from the Study page lasts, in this tab.
import { config } from "../core/page.js";

const KEY = `statcards:${config.root}:way-back`;
const isDetour = /^(calculators\.page|reading\.card|reading\.chapter|exercises\.page|mistakes\.report)$/.test(document.body.dataset.endpoint);
const cameFromStudy = document.referrer.split("?")[0] === `${location.origin}${config.root}study`;

let address = isDetour && cameFromStudy ? document.referrer : null;
try {
  if (isDetour) address ??= sessionStorage.getItem(KEY);
  if (address) sessionStorage.setItem(KEY, address);
  else sessionStorage.removeItem(KEY);
} catch {
  // with storage turned off, the button lasts for one page
}
if (address) Object.assign(document.getElementById("back-to-study"), { href: address, hidden: false });
