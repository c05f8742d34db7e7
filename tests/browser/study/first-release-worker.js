// The first release's worker, as phones have it installed.
const ROOT = new URL(registration.scope).pathname;
const FILES = `statcards:${ROOT}:files:first`;
const PRIVATE = `statcards:${ROOT}:private`;
const ASSETS = ["/offline"];
const STUDY = `${ROOT}study`;
const PATIENCE_MS = 4000;

addEventListener("install", (event) => {
  event.waitUntil(caches.open(FILES).then((cache) => cache.addAll(ASSETS)).then(skipWaiting));
});

addEventListener("activate", (event) => event.waitUntil(activate()));

async function activate() {
  await clients.claim();
  // A kept page needs the files of its own release, so those go only once it has been replaced.
  if (await caches.has(PRIVATE)) await keep(await fetch(STUDY));
  const old = (await caches.keys()).filter((name) => name.startsWith(`statcards:${ROOT}:files:`) && name !== FILES);
  await Promise.all(old.map((name) => caches.delete(name)));
}

addEventListener("message", (event) => {
  const work = event.data === "renew" ? renew() : keepAll(event.data);
  event.waitUntil(work.catch(() => {}));
});

// The cache is opened first, so that a reply which comes after signing out has nowhere to stay.
async function renew() {
  const copy = await kept(STUDY);
  if (!copy) return;
  const cache = await caches.open(PRIVATE);
  const reply = await fetch(copy.url);
  if (reply.ok && !reply.redirected) await cache.put(STUDY, reply);
}

// The page of cards asks for this: on the first visit it was loaded before there was a worker to keep it.
async function keepAll({ page, figures }) {
  const cache = await caches.open(PRIVATE);
  if (!(await cache.match(STUDY, { ignoreVary: true }))) await keep(await fetch(page));
  await cache.addAll(figures);
}

async function keep(reply) {
  if (reply.redirected || reply.type === "opaqueredirect") await caches.delete(PRIVATE);
  else if (reply.ok) await (await caches.open(PRIVATE)).put(STUDY, reply);
}

const kept = (address) => caches.match(address, { ignoreVary: true });

async function study(event) {
  const fresh = fetch(event.request);
  event.waitUntil(fresh.then((reply) => keep(reply.clone())).catch(() => {}));
  const copy = await kept(STUDY);
  if (!copy) return fresh;
  const tooSlow = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, copy));
  return Promise.race([fresh.then((reply) => (reply.status >= 500 ? copy : reply), () => copy), tooSlow]);
}

addEventListener("fetch", (event) => {
  const { request } = event;
  const { origin, pathname, searchParams } = new URL(request.url);
  if (origin !== location.origin || request.method !== "GET") return;
  if (request.mode === "navigate") {
    const reply = pathname === STUDY && !searchParams.has("practise") ? study(event) : fetch(request);
    event.respondWith(reply.catch(() => kept(`${ROOT}offline`)));
  } else if (pathname.startsWith(`${ROOT}figures/`)) {
    event.respondWith(fetch(request).catch(() => kept(request)));
  } else if (pathname.startsWith(`${ROOT}static/`) || pathname.startsWith(`${ROOT}fonts/`)) {
    event.respondWith(kept(request).then((reply) => reply ?? fetch(request)));
  }
});
