// The page's side of studying with no signal. Browsers allow a service worker only under HTTPS or on localhost.
import { config } from "../core/page.js";

export async function keepForOffline(page, figures) {
  const registered = await navigator.serviceWorker?.register(`${config.root}service-worker.js`).catch(() => null);
  if (registered) (await navigator.serviceWorker.ready).active.postMessage({ page, figures });
}

export const renewKeptPage = () => navigator.serviceWorker?.controller?.postMessage("renew");
export const forgetKeptPages = () => globalThis.caches?.delete(`statcards:${config.root}:private`);
