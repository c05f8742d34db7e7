// "Back to the cards" stays for as long as a detour from the Study page lasts, in this tab.
import { config } from "../core/page.js";

const KEY = `statcards:${config.root}:way-back`;
const STUDY = `${location.origin}${config.root}study`;
const isDetour = /^(calculators\.page|reading\.card|reading\.chapter|exercises\.page|checks\.page|mistakes\.report)$/.test(document.body.dataset.endpoint);
const ifStudy = (address) => (address.split(/[?#]/)[0] === STUDY ? address : null);

// Study notes its own address too: a page of the detour may be left before its scripts have come.
let address = ifStudy(isDetour ? document.referrer : location.href);
try {
  if (isDetour) address ??= sessionStorage.getItem(KEY);
  if (address) sessionStorage.setItem(KEY, address);
  else sessionStorage.removeItem(KEY);
} catch {
  // with storage turned off, the button lasts for one page
}
const button = isDetour && address && document.getElementById("back-to-study");
if (button) Object.assign(button, { href: address, hidden: false });
