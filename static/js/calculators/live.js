// Keeps a calculator's results in step with its form. The server does all the arithmetic.
import { typeset } from "../core/math.js";
import { watchDrags } from "./drag.js";
import { post, reasonOf } from "./request.js";
import { OwnTable } from "./own-table.js";

const RETRY_MS = 1500;
const CONTROL_PARTS = ["dock", "settings", "categories", "structure"];
const RESULT_PARTS = ["results", "more"];

function connect(form) {
  const status = form.querySelector(".live-status");
  let inFlight = false;
  let outdated = false;
  const table = form.querySelector(".own-table") && new OwnTable(form, update);

  // One request at a time: changes made meanwhile go out together in the next.
  async function update() {
    outdated = true;
    if (inFlight) return;
    inFlight = true;
    form.setAttribute("aria-busy", "true");
    while (outdated) {
      outdated = false;
      const body = table?.body() ?? new FormData(form);
      const isLong = table?.isLarge || body.get("file")?.size > 0;
      const reply = await post(form.dataset.live, body, isLong && showProgress);
      if (isLong) form.querySelector(".sending").hidden = true;
      if (reply?.status === 200) {
        show(body, reply.text);
        if (!outdated) await table?.afterUpdate();
      } else if (reply && reply.status <= 500) {
        table?.receive(body, null);
        report(reasonOf(reply));
      } else {
        report(reply?.status === 503 ? reasonOf(reply) : form.dataset.offline);
        await new Promise((resume) => setTimeout(resume, RETRY_MS));
        outdated = true;
      }
    }
    inFlight = false;
    form.removeAttribute("aria-busy");
  }

  function showProgress(share) {
    const sending = form.querySelector(".sending");
    const [label, bar] = sending.children;
    label.textContent = share < 1 ? label.dataset.sending : label.dataset.sent;
    bar.value = share;
    sending.hidden = false;
  }

  // A large table is sent again only when the student asks.
  const changed = () => (table?.isLarge ? report(form.dataset.changed) : update());

  // The last good results stay in place, dimmed, so the page does not jump while a number is half typed.
  function report(message, field) {
    status.hidden = !message;
    status.replaceChildren(...(typeof message === "string" ? [message] : (message?.childNodes ?? [])));
    form.classList.toggle("stale", Boolean(message));
    for (const control of form.querySelectorAll("[data-field]")) {
      control.classList.toggle("invalid", control.dataset.field === field);
    }
  }

  function show(body, html) {
    const fresh = document.createElement("template");
    fresh.innerHTML = html;
    table?.receive(body, fresh.content);
    const problem = fresh.content.querySelector("[data-about]");
    for (const part of fresh.content.querySelectorAll("[data-part]")) {
      // New controls would undo what was changed since this request left.
      const name = part.dataset.part;
      if (CONTROL_PARTS.includes(name) ? outdated : RESULT_PARTS.includes(name) && problem) continue;
      replace(form.querySelector(`[data-part=${name}]`), part);
    }
    report(problem, problem?.dataset.about);
    const { address } = form.querySelector(".results").dataset;
    if (!outdated && address && !form.matches(".embedded") && (table?.isAddressable ?? true)) remember(address);
    typeset(form);
    form.dispatchEvent(new Event("updated"));
  }

  form.addEventListener("input", ({ target }) => {
    if (target.matches(".expression, [name=title]") || table?.handles(target)) return;
    if (target.name === "data") form.elements.moved.value = "";
    syncSlider(target);
    changed();
  });
  form.addEventListener("change", ({ target }) => target.matches(".expression") && changed());
  form.addEventListener("submit", (event) => {
    if (event.submitter?.hasAttribute("formaction")) return;
    event.preventDefault();
    if (event.submitter?.matches("[data-answer]")) form.querySelector(`select[name=${event.submitter.name}]`).value = event.submitter.value;
    update();
  });
  form.addEventListener("toggle", ({ target }) => {
    if (!target.dataset.section) return;
    const marker = target.querySelector("input[name=open]");
    if (!target.open) marker?.remove();
    if (!target.open || marker) return;
    target.append(Object.assign(document.createElement("input"), { type: "hidden", name: "open", value: target.dataset.section }));
    update();
  }, true);
  watchDrags(form, update);
}

// Swaps a part of the form, and gives the focus and the caret to the new twin of the element that had them.
function replace(old, fresh) {
  const active = old.contains(document.activeElement) ? document.activeElement : null;
  for (const section of old.querySelectorAll("[data-section]")) {
    const twin = fresh.querySelector(`[data-section="${section.dataset.section}"]`);
    if (twin && twin.open !== section.open && !(twin.open && twin.querySelector(".problem"))) twin.open = section.open;
  }
  if (old.querySelector("[data-stays-open][open]")) fresh.querySelector("[data-stays-open]")?.toggleAttribute("open", true);
  old.replaceWith(fresh);
  if (!active) return;
  const section = active.closest("[data-section]")?.dataset.section;
  const scope = (section && fresh.querySelector(`[data-section="${section}"]`)) || fresh;
  const twin = [...scope.querySelectorAll(active.tagName)].find(
    (other) => other.name === active.name && other.type === active.type && other.dataset.row === active.dataset.row &&
      (active.type !== "checkbox" || other.value === active.value),
  );
  twin?.focus({ preventScroll: true });
  if (active.type === "text") twin?.setSelectionRange(active.selectionStart, active.selectionEnd);
}

function syncSlider(changed) {
  const control = changed.closest(".slider");
  if (!control) return;
  const [box, range] = control.querySelectorAll("input");
  const logarithmic = "log" in range.dataset;
  if (changed === range) {
    const value = logarithmic ? Number((10 ** range.value).toPrecision(2)) : Number(range.value);
    box.value = value.toLocaleString(document.documentElement.lang, { useGrouping: false, maximumFractionDigits: 12 });
  } else {
    const value = Number(box.value.replace(",", ".").replace("−", "-"));
    if (box.value && Number.isFinite(value)) range.value = logarithmic ? Math.log10(value) : value;
  }
}

let addressTimer;
function remember(address) {
  // Safari throws if the address changes a hundred times in half a minute.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(history.state, "", address), 300);
}

function copy(button) {
  getSelection().selectAllChildren(button.previousElementSibling);
  // Unlike the clipboard API, this also works on plain HTTP.
  if (document.execCommand("copy")) button.textContent = button.dataset.done;
}

document.addEventListener("click", ({ target }) => target.matches("[data-copy]") && copy(target));
document.querySelectorAll("form.calculator").forEach(connect);
