// Moves a chart's points by pointer or arrow keys, and records their new values in the form's `moved` field.
const KEY_STEP = 6;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function positionOf(handle) {
  const { e, f } = handle.transform.baseVal.consolidate().matrix;
  return { x: e, y: f };
}

// A picture coordinate, kept inside the frame, and its value rounded to about a hundredth of the axis.
function along(scale, position) {
  const [low, high, start, end] = scale.split(" ").map(Number);
  const share = Math.min(1, Math.max(0, (position - start) / (end - start)));
  const unit = 10 ** Math.floor(Math.log10((high - low) / 50));
  const value = Number((Math.round((low + share * (high - low)) / unit) * unit).toPrecision(12));
  return { position: start + share * (end - start), value };
}

export function watchDrags(form, update) {
  let held = null;

  function move(row, axes, from, to) {
    let moves = JSON.parse(form.elements.moved.value || "[]");
    const shown = { ...from };
    for (const axis of ["x", "y"]) {
      if (!axes[axis] || to[axis] === from[axis]) continue;
      const { position, value } = along(axes[`${axis}Scale`], to[axis]);
      moves = [...moves.filter(([other, column]) => other !== row || column !== axes[axis]), [row, axes[axis], value]];
      shown[axis] = position;
    }
    form.elements.moved.value = JSON.stringify(moves);
    update();
    return shown;
  }

  // While a point is held the server keeps the axes still; otherwise the point would slide from under the finger.
  form.addEventListener("pointerdown", (event) => {
    const handle = event.target.closest(".handle");
    if (!handle) return;
    event.preventDefault();
    const axes = { ...handle.parentNode.dataset };
    const chart = [...form.querySelectorAll(".chart")].indexOf(handle.closest(".chart"));
    const toPicture = handle.parentNode.getScreenCTM().inverse();
    held = { row: Number(handle.dataset.row), axes, chart, toPicture, from: positionOf(handle) };
    form.elements.frame.value = axes.frame;
    form.setPointerCapture(event.pointerId);
  });
  form.addEventListener("pointermove", (event) => {
    if (!held) return;
    held.at = move(held.row, held.axes, held.from, new DOMPoint(event.clientX, event.clientY).matrixTransform(held.toPicture));
    follow();
  });
  form.addEventListener("lostpointercapture", ({ target }) => {
    if (!held || target !== form) return;
    held = null;
    form.elements.frame.value = "";
    update();
  });
  // Browsers ignore touch-action on the parts of an SVG, and would scroll the page instead.
  form.addEventListener("touchstart", (event) => event.target.closest(".handle") && event.preventDefault(), { passive: false });

  function follow() {
    const handle = held?.at && form.querySelectorAll(".chart")[held.chart]?.querySelector(`.handle[data-row="${held.row}"]`);
    if (!handle) return;
    handle.setAttribute("transform", `translate(${held.at.x} ${held.at.y})`);
    handle.classList.add("held");
  }
  form.addEventListener("updated", follow);

  form.addEventListener("keydown", (event) => {
    const handle = event.target.closest(".handle");
    if (!handle || !ARROWS[event.key]) return;
    event.preventDefault();
    const from = positionOf(handle);
    const [right, down] = ARROWS[event.key];
    const at = move(Number(handle.dataset.row), handle.parentNode.dataset, from, { x: from.x + KEY_STEP * right, y: from.y + KEY_STEP * down });
    handle.setAttribute("transform", `translate(${at.x} ${at.y})`);
  });
}
