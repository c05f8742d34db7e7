// The server's time, as nearly as this device can tell: its own clock may be years out.
import { isKeptPage, meta, userId } from "../core/page.js";
import { Shelf } from "../core/storage.js";

const shelf = new Shelf("clock");
let { offset, latest } = shelf.get("state") ?? { offset: 0, latest: 0 };

/** When the server began this page, in milliseconds. */
export const renderedAt = Number(meta("rendered-at"));

export function setClock(serverTime) {
  offset = serverTime - Date.now();
  latest = serverTime;
  shelf.put("state", { offset, latest });
}

/** It never runs backwards, even if the device's clock is reset while there is no signal. */
export function now() {
  offset = Math.max(offset, latest - Date.now());
  return Date.now() + offset;
}

/** The time of something done, never the same twice. */
export function stamp() {
  setClock(Math.max(now(), latest + 1));
  return new Date(latest).toISOString();
}

/** A reading of the device's clock, as the server's would have shown it. */
export const corrected = (deviceTime) => new Date(deviceTime + offset).toISOString();

if (userId && !isKeptPage) setClock(renderedAt);
