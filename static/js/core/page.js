// What the server tells every page.
export const config = JSON.parse(document.getElementById("page-config").textContent);
export const meta = (name) => document.querySelector(`meta[name="${name}"]`)?.content;
export const userId = meta("user-id");
