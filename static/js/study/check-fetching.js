// A check's widget from the server, with its options in a new order or its chart newly drawn.
import { config } from "../core/page.js";

const SEEDS = 1e9;

/** `name` is "card/check". Resolves to null if it cannot be had. */
export async function fetchCheck(name) {
  const query = new URLSearchParams({ fragment: 1, seed: Math.floor(Math.random() * SEEDS), lang: document.documentElement.lang });
  const html = await fetch(`${config.root}checks/${name}?${query}`).then((reply) => (reply.ok ? reply.text() : "")).catch(() => "");
  return new DOMParser().parseFromString(html, "text/html").querySelector(".quiz");
}
