// A press is lost if its button is replaced before it ends, so a reply waits for it.
const LONGEST_PRESS_MS = 2000;
const SETTLING_MS = 50; // the click, and a fold's toggle, come after the pointer is lifted

let press = null;

addEventListener("pointerdown", ({ target }) => {
  if (!target.closest?.("summary, button, a, label, [type=checkbox]") || target.matches("[type=range]")) return;
  const own = new Promise((resolve) => {
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => setTimeout(resolve, SETTLING_MS), { once: true });
    setTimeout(resolve, LONGEST_PRESS_MS);
  }).then(() => press === own && (press = null));
  press = own;
}, true);

export async function noPress() {
  while (press) await press;
}
