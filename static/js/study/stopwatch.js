// The time spent on a card or a check. It stands still while the page is out of sight.
let spent = 0;
let since = performance.now();

const milliseconds = () => spent + (since === null ? 0 : performance.now() - since);
export const secondsSpent = () => Math.round(milliseconds() / 1000);

function runFrom(start) {
  spent = start;
  since = document.hidden ? null : performance.now();
}

export const startStopwatch = (seconds = 0) => runFrom(1000 * seconds);
document.addEventListener("visibilitychange", () => runFrom(milliseconds()));
