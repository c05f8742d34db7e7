// What the server tells every page.
export const config = JSON.parse(document.getElementById("page-config").textContent);
export const meta = (name) => document.querySelector(`meta[name="${name}"]`)?.content;
export const userId = meta("user-id");
/** A copy of the Study page, or of the quick pass, that the service worker shows when the server does not answer. */
export const isKeptPage = document.body.dataset.endpoint.endsWith(".kept");
