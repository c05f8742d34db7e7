// A kept state is drawn after the page has loaded, too late for the browser to return to where the student was reading.
const KEY = `statcards:scrolled:${location.pathname}`;

export function noteScrollOnLeaving() {
  addEventListener("pagehide", () => {
    try {
      sessionStorage.setItem(KEY, JSON.stringify({ address: location.href, top: scrollY }));
    } catch {
      // storage is turned off
    }
  });
}

/** For a state that is about to be drawn. */
export function scrollBackOnceDrawn(form) {
  try {
    const { address, top } = JSON.parse(sessionStorage.getItem(KEY)) ?? {};
    if (address === location.href) form.addEventListener("updated", () => scrollTo(0, top), { once: true });
  } catch {
    // storage is turned off
  }
}
