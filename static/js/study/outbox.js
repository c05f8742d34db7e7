// Requests that must reach the server: stored first, sent in order, and tried again until they are answered.
import { now, setClock } from "./clock.js";
import * as journal from "./journal.js";
import { config, meta, userId } from "../core/page.js";

const TIMEOUT_MS = 15000;
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 30000;
const MOST_KEEPALIVE_BYTES = 32000; // browsers refuse such requests once they add up to 64 KiB

let token = meta("csrf-token");
let flushing = null;
let pause = FIRST_PAUSE_MS;
let retry;
let isBehind = false;

/**
 * Fires "change" with the state: sent, waiting, no-room, unstored or signed-out; "caught-up" when it is sent once more;
 * and for each request "delivered" or "refused".
 */
export const events = new EventTarget();
const tell = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));

/** `path` is relative to /api/v1/. The request must be safe to repeat. */
export function send(method, path, body) {
  journal.add({ method, path, body });
  flush();
}

/** Resolves to whether everything has been sent, including what is added before this task ends. */
export function flush() {
  flushing ??= Promise.resolve().then(sendAll).finally(() => (flushing = null));
  return flushing;
}

export const serverAnswers = () => call({ method: "GET", path: "session" }).then(({ status }) => status < 500, () => false);

function call({ method, path, body }) {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), TIMEOUT_MS);
  const text = body && JSON.stringify(body);
  return fetch(`${config.root}api/v1/${path}`, {
    method,
    body: text,
    headers: { "Content-Type": "application/json", "X-CSRFToken": token },
    keepalive: new Blob([text]).size < MOST_KEEPALIVE_BYTES,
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

async function deliver(key, request) {
  let reply = await call(request);
  if (reply.status === 400 && (await renewToken())) reply = await call(request);
  if (reply.status === 400 || reply.status === 401) return "signed-out";
  // A Wi-Fi sign-in page can answer 200 too, but not in JSON.
  const answer = await reply.json();
  if (reply.ok) {
    setClock(Number(reply.headers.get("Statcards-Time")) || now());
    journal.settle(key, request, answer, now());
    tell("delivered", { request, answer });
  } else if (reply.status === 422) {
    journal.drop(key);
    tell("refused", { request, message: answer.error.message });
  } else {
    return reply.status === 507 ? "no-room" : "waiting";
  }
  return "sent";
}

async function sendAll() {
  clearTimeout(retry);
  let state = "sent";
  for (let next; state === "sent" && (next = journal.pending()[0]); ) state = await deliver(...next).catch(() => "waiting");
  if (state === "sent") pause = FIRST_PAUSE_MS;
  else {
    retry = setTimeout(flush, pause);
    pause = Math.min(2 * pause, LONGEST_PAUSE_MS);
  }
  if (["waiting", "no-room"].includes(state) && journal.hasUnstored()) state = "unstored";
  tell("change", state);
  if (isBehind && state === "sent") tell("caught-up");
  isBehind = state !== "sent";
  return !isBehind;
}

addEventListener("online", flush);
addEventListener("beforeunload", (event) => journal.hasUnstored() && event.preventDefault());
