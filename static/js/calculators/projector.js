// Fills the screen with one chart of a calculator. Nothing leaves the form, so its sliders and points stay live.
const SECTION = "[id^=section-], .results";
/** What stays on show from the chart's own section, and from the rest of the form. */
const OF_SECTION = ".section-inputs, .values, .conclusion, .problem";
const OF_FORM = ".dock, .moves, .veil, .results > :is(.problem, .remark), .control.invalid, .reason, .last-change, .leave-screen";

export function watchProjection(form) {
  const root = document.documentElement;
  /** A reply may replace the chart, so it is known by its section and its place there. */
  let shown = null;

  /** Another method may lack the chosen section. The first chart then stands in until it is back. */
  const section = () => document.getElementById(shown.id) ?? form.querySelector(".results .plot")?.closest(SECTION) ?? form.querySelector(".results");
  const chosen = (all) => all[shown.index] ?? all[0];

  function clear() {
    for (const element of document.querySelectorAll("[data-screen]")) delete element.dataset.screen;
  }

  // The marks are not classes: a reply would take an element of a new class for another, and draw it afresh.
  function stage() {
    clear();
    const plot = chosen(section().querySelectorAll(".plot"));
    if (plot) plot.dataset.screen = "on";
    const kept = [plot, ...section().querySelectorAll(OF_SECTION), ...form.querySelectorAll(OF_FORM)].filter(Boolean);
    const around = new Set();
    const outermost = kept.filter((element) => !kept.some((other) => other !== element && other.contains(element)));
    for (let element of outermost) while ((element = element.parentElement) !== root) around.add(element);
    for (const parent of around) {
      parent.dataset.screen = "around";
      for (const child of parent.children) if (!around.has(child) && !kept.includes(child)) child.dataset.screen = "off";
    }
  }

  function enter(button) {
    const scope = button.closest(SECTION);
    shown = { id: scope.id, index: [...scope.querySelectorAll(".enlarge button")].indexOf(button), top: scrollY };
    root.classList.add("projecting");
    root.classList.toggle("chart-alone", !scope.querySelector(OF_SECTION) && !form.querySelector(".dock .control"));
    stage();
    form.querySelector(".leave-screen").focus();
    // An iPhone has no full screen, and a frame may be refused it. The chart then fills the window.
    root.requestFullscreen?.().then(() => shown || document.exitFullscreen()).catch(() => {});
  }

  async function leave() {
    if (!shown) return;
    const { top } = shown;
    const button = chosen(section().querySelectorAll(".enlarge button"));
    shown = null;
    if (document.fullscreenElement) await document.exitFullscreen();
    root.classList.remove("projecting", "chart-alone");
    clear();
    scrollTo(0, top);
    button?.focus();
  }

  form.addEventListener("click", ({ target }) => {
    if (target.closest(".enlarge button")) enter(target.closest("button"));
    else if (target.closest(".leave-screen")) leave();
  });
  form.addEventListener("updated", () => shown && stage());
  document.addEventListener("keydown", ({ key }) => key === "Escape" && leave());
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || leave());
}
