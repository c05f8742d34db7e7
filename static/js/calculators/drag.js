// Moves a chart's points by pointer or arrow keys, and records their new values in the state's `moved` field.
import { valueOf, withFields } from "./state.js";

const KEY_STEP = 6;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** A finger that moves sooner than this is scrolling. */
const HOLD_MS = 350;
/** In screen pixels: how far a press may wander, and how far a drag along one axis may stray from it. */
const [SLOP, STRAY] = [5, 14];
const STRAY_SHARE = 0.25;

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

function nearestHandle({ target, clientX, clientY }) {
  const group = target.closest(".handle")?.parentNode;
  if (!group) return null;
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(group.getScreenCTM().inverse());
  const distance = (handle) => Math.hypot(positionOf(handle).x - x, positionOf(handle).y - y);
  return [...group.children].reduce((best, handle) => (distance(handle) < distance(best) ? handle : best));
}

/** A drag that keeps close to one axis leaves the other value exactly as it was. */
function locked(right, down) {
  const strays = (side, main) => Math.abs(side) > Math.abs(main) || Math.abs(side) > Math.max(STRAY, STRAY_SHARE * Math.abs(main));
  return [strays(right, down) ? right : 0, strays(down, right) || right === down ? down : 0];
}

export function markMoved(root) {
  const rows = root.querySelector("[data-moved-rows]")?.dataset.movedRows.split(" ") ?? [];
  for (const handle of root.querySelectorAll(".handle")) handle.classList.toggle("moved", rows.includes(handle.dataset.row));
}

export function watchDrags(page, updates, undo) {
  const { form } = page;
  let held = null;

  function grip(handle) {
    const moves = JSON.parse(valueOf(page.state, "moved") || "[]");
    return { row: Number(handle.dataset.row), axes: { ...handle.parentNode.dataset }, from: positionOf(handle), moves };
  }

  /** Gives the point's new place in the picture. */
  function move({ row, axes, from, moves }, shift, gesture) {
    const at = { ...from };
    for (const axis of ["x", "y"]) {
      if (!axes[axis] || !shift[axis]) continue;
      const { position, value } = along(axes[`${axis}Scale`], from[axis] + shift[axis]);
      moves = [...moves.filter(([other, column]) => other !== row || column !== axes[axis]), [row, axes[axis], value]];
      at[axis] = position;
    }
    const moved = moves.length ? JSON.stringify(moves) : "";
    if (moved === valueOf(page.state, "moved")) return at;
    form.elements.moved.value = moved;
    undo.change(withFields(page.state, { moved: [moved] }), "data", "moved", { gesture });
    return at;
  }

  // While a point is held the server keeps the axes still; otherwise the point would slide from under the finger.
  function lift() {
    held.isLifted = true;
    updates.frame = held.axes.frame;
    form.classList.add("dragging");
    form.setPointerCapture(held.start.pointerId);
    follow();
  }

  function follow() {
    const handle = held?.isLifted && form.querySelectorAll(".chart")[held.chart]?.querySelector(`.handle[data-row="${held.row}"]`);
    if (!handle) return;
    handle.setAttribute("transform", `translate(${held.at.x} ${held.at.y})`);
    handle.classList.add("held");
  }

  function release({ pointerId }) {
    if (pointerId !== held?.start.pointerId) return;
    const { timer, hasMoved } = held;
    clearTimeout(timer);
    held = null;
    updates.frame = "";
    form.classList.remove("dragging");
    form.querySelector(".held")?.classList.remove("held");
    if (hasMoved) page.set(page.state, "data");
  }

  form.addEventListener("pointerdown", (event) => {
    const handle = !held && event.isPrimary && event.button === 0 && nearestHandle(event);
    if (!handle) return;
    const chart = [...form.querySelectorAll(".chart")].indexOf(handle.closest(".chart"));
    held = { ...grip(handle), at: positionOf(handle), chart, start: event, zoom: handle.parentNode.getScreenCTM().a };
    if (event.pointerType !== "mouse") return void (held.timer = setTimeout(lift, HOLD_MS));
    event.preventDefault();
    lift();
  });
  form.addEventListener("pointermove", (event) => {
    if (event.pointerId !== held?.start.pointerId) return;
    const [right, down] = [event.clientX - held.start.clientX, event.clientY - held.start.clientY];
    if (!held.hasMoved && Math.hypot(right, down) < SLOP) return;
    if (!held.isLifted) return release(event);
    const [x, y] = locked(right, down).map((pixels) => pixels / held.zoom);
    held.hasMoved = true;
    held.at = move(held, { x, y }, held.start);
    follow();
  });
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, release);

  // A touch stays with the element that it began on, even after a reply has taken that out of the page.
  const stayIfLifted = (event) => held?.isLifted && event.cancelable && event.preventDefault();
  form.addEventListener("touchstart", ({ target }) => held && target.addEventListener("touchmove", stayIfLifted, { passive: false }), { passive: true });
  form.addEventListener("touchmove", stayIfLifted, { passive: false });
  form.addEventListener("contextmenu", (event) => held && event.preventDefault());

  form.addEventListener("keydown", (event) => {
    const handle = event.target.closest(".handle");
    if (!handle || !ARROWS[event.key]) return;
    event.preventDefault();
    const [x, y] = ARROWS[event.key].map((step) => step * KEY_STEP);
    const at = move(grip(handle), { x, y }, `point ${handle.dataset.row}`);
    handle.setAttribute("transform", `translate(${at.x} ${at.y})`);
  });

  form.addEventListener("click", (event) => {
    if (event.target.name !== "put_back") return;
    event.preventDefault();
    undo.change(withFields(page.state, { moved: [""] }), "data", "returned");
  });
  form.addEventListener("updated", () => {
    markMoved(form);
    follow();
  });
}
