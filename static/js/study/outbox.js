// Requests that must reach the server: stored first, sent in order, and tried again until they are answered.
import { config, meta, userId } from "../core/page.js";
import { Shelf } from "../core/storage.js";

const TIMEOUT_MS = 15000;
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 30000;

const shelf = new Shelf("outbox");
let token = meta("csrf-token");
let flushing = null;
let pause = FIRST_PAUSE_MS;
let retry;
let lastTime = 0;

/** Fires "change" with {state, waiting}, the state being sent, waiting, unstored or signed-out; and "refused". */
export const events = new EventTarget();
export const pending = () => shelf.entries().map(([, request]) => request);
export const waiting = () => pending().length;

/** The time in milliseconds, never the same twice, so that it orders what this page does. */
export const tick = () => (lastTime = Math.max(Date.now(), lastTime + 1));

// crypto.randomUUID is missing on plain HTTP.
export function newId() {
  const random = (below) => (crypto.getRandomValues(new Uint8Array(1))[0] % below).toString(16);
  return "xxxxxxxx-xxxx-4xxx-axxx-xxxxxxxxxxxx".replace(/x/g, () => random(16));
}

/** `path` is relative to /api/v1/. The request must be safe to repeat. */
export function send(method, path, body) {
  shelf.put(`${tick()}-${newId()}`, { method, path, body });
  flush();
}

/** Resolves to whether everything has been sent. */
export function flush() {
  flushing ??= sendAll().finally(() => (flushing = null));
  return flushing;
}

function call({ method, path, body }) {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), TIMEOUT_MS);
  return fetch(`${config.root}api/v1/${path}`, {
    method,
    body: body && JSON.stringify(body),
    headers: { "Content-Type": "application/json", "X-CSRFToken": token },
    keepalive: true,
    signal: patience.signal,
  });
}

// A new sign-in changes the token. It is taken only if the account is still the one that gave these grades.
async function renewToken() {
  const reply = await call({ method: "GET", path: "session" });
  if (reply.status >= 500) throw new Error(reply.statusText);
  const session = await reply.json();
  if (String(session.user) !== userId || session.csrf_token === token) return false;
  token = session.csrf_token;
  return true;
}

async function deliver(request) {
  let reply = await call(request);
  if (reply.status === 400 && (await renewToken())) reply = await call(request);
  if (reply.status === 400 || reply.status === 401) return "signed-out";
  // A Wi-Fi sign-in page can answer 200 too, but not in JSON.
  const answer = await reply.json();
  if (reply.status === 422) events.dispatchEvent(new CustomEvent("refused", { detail: answer.error.message }));
  return reply.ok || reply.status === 422 ? "sent" : "waiting";
}

async function sendAll() {
  clearTimeout(retry);
  let state = "sent";
  for (let next; state === "sent" && (next = shelf.entries()[0]); ) {
    state = await deliver(next[1]).catch(() => "waiting");
    if (state === "sent") shelf.remove(next[0]);
  }
  if (state === "sent") pause = FIRST_PAUSE_MS;
  else {
    retry = setTimeout(flush, pause);
    pause = Math.min(2 * pause, LONGEST_PAUSE_MS);
  }
  if (state === "waiting" && shelf.unstored.size) state = "unstored";
  events.dispatchEvent(new CustomEvent("change", { detail: { state, waiting: waiting() } }));
  return state === "sent";
}

addEventListener("online", flush);
addEventListener("beforeunload", (event) => shelf.unstored.size && event.preventDefault());
