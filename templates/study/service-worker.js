// Serves the site's files and the kept page of cards, which static/js/study/offline.js stores, with no signal.
const ROOT = new URL(registration.scope).pathname;
const FILES = `statcards:${ROOT}:files:{{ version }}`;
const PRIVATE = `statcards:${ROOT}:private`;
const ASSETS = {{ assets|tojson }};
const STUDY = `${ROOT}study`;
const QUICK_PASS = `${ROOT}exam/pass`;
const LANGUAGE_SWITCHED = `${ROOT}language`;
const PATIENCE_MS = 4000;

const stored = (address, cacheName) => caches.match(address, { ignoreVary: true, cacheName });
const kept = async (address) => (await stored(address, PRIVATE)) ?? stored(address);

addEventListener("install", (event) => {
  event.waitUntil(caches.open(FILES).then((cache) => cache.addAll(ASSETS)).then(skipWaiting));
});

addEventListener("activate", (event) => event.waitUntil(activate()));
addEventListener("message", (event) => event.waitUntil(clients.claim()));

// A kept page needs the files of its own release, so those go only once it has been replaced.
async function activate() {
  await clients.claim();
  const old = (await caches.keys()).filter((name) => name.startsWith(`statcards:${ROOT}:files:`) && name !== FILES);
  const copy = old.length && (await kept(STUDY));
  if (copy) {
    const cache = await caches.open(PRIVATE);
    await cache.delete(QUICK_PASS); // it is kept again when it is next opened
    const reply = await fetch(`${STUDY}/kept${new URL(copy.url).search}`);
    if (!reply.ok) return;
    await (reply.redirected ? caches.delete(PRIVATE) : navigator.locks.request(PRIVATE, () => cache.put(STUDY, reply)));
  }
  await Promise.all(old.map((name) => caches.delete(name)));
}

async function noteLanguageSwitch() {
  if (await caches.has(PRIVATE)) await (await caches.open(PRIVATE)).put(LANGUAGE_SWITCHED, new Response());
}

// The kept page has the rounds of all chapters, of each one, and of the address for which it was fetched.
async function hasRoundFor(copy, wanted) {
  const had = new URL(copy.url).searchParams;
  const same = (name) => String(wanted.getAll(name).sort()) === String(had.getAll(name).sort());
  if (!same("lang") || (await kept(LANGUAGE_SWITCHED))) return false;
  return (same("chapter") && same("more")) || (wanted.getAll("chapter").length < 2 && !wanted.has("more"));
}

async function study(request) {
  const copy = await kept(STUDY);
  if (!copy) return fetch(request);
  return freshOrKept(request, copy, await hasRoundFor(copy, new URL(request.url).searchParams));
}

async function quickPass(request) {
  const copy = await kept(QUICK_PASS);
  return copy ? freshOrKept(request, copy, new URL(copy.url).search === new URL(request.url).search) : fetch(request);
}

// A copy stands in for a slow server only if it is what was asked for.
function freshOrKept(request, copy, isWhatWasAsked) {
  const fresh = fetch(request).then((reply) => (reply.status >= 500 ? copy : reply), () => copy);
  if (!isWhatWasAsked) return fresh;
  return Promise.race([fresh, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, copy))]);
}

async function navigate(request) {
  const { pathname, searchParams } = new URL(request.url);
  if (pathname === STUDY && !searchParams.has("practise")) return study(request);
  if (pathname === QUICK_PASS) return quickPass(request);
  const reply = await fetch(request);
  if (pathname.startsWith(`${ROOT}language/`)) await noteLanguageSwitch().catch(() => {});
  return reply;
}

addEventListener("fetch", (event) => {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  if (origin !== location.origin || request.method !== "GET") return;
  if (request.mode === "navigate") {
    event.respondWith(navigate(request).catch(() => kept(`${ROOT}offline`)));
  } else if (pathname.startsWith(`${ROOT}figures/`)) {
    event.respondWith(fetch(request).catch(() => kept(request)));
  } else if (pathname === `${ROOT}terms`) {
    event.respondWith(fetch(request).catch(() => kept(pathname)));
  } else if (pathname.startsWith(`${ROOT}static/`) || pathname.startsWith(`${ROOT}fonts/`)) {
    event.respondWith(kept(request).then((reply) => reply ?? fetch(request)));
  }
});
