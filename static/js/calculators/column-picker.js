// Choosing among many columns: a list to search and tick, and chips that hold the choice in order.

const boxesOf = (picker) => [...picker.querySelectorAll(".options input")];
const foundIn = (picker) => boxesOf(picker).filter((box) => !box.parentNode.hidden);
const filterOf = (picker) => picker.querySelector("[type=search]");

/** Keeps the chips and the list alike, and then has the field read as after any other change. */
function choose(picker, values, isChosen) {
  const holder = picker.querySelector(".chips");
  const chips = new Map([...holder.querySelectorAll("input")].map((box) => [box.value, box.parentNode]));
  for (const value of values) {
    if (!isChosen) chips.get(value)?.remove();
    else if (!chips.has(value)) holder.append(newChip(picker, value));
  }
  const changed = new Set(values);
  for (const box of boxesOf(picker).filter(({ value }) => changed.has(value))) {
    box.checked = isChosen;
    if (isChosen) box.removeAttribute("name");
    else box.name = picker.dataset.picker;
  }
  if (isChosen) holder.scrollTop = holder.scrollHeight;
  picker.closest("fieldset").querySelector("[type=hidden]").dispatchEvent(new Event("input", { bubbles: true }));
}

function newChip(picker, value) {
  const chip = picker.querySelector("template").content.firstElementChild.cloneNode(true);
  chip.querySelector("input").value = chip.querySelector("span").textContent = value;
  return chip;
}

function filter(picker) {
  const plain = (text) => text.toLocaleLowerCase().normalize("NFD").replaceAll("\u0308", "").replaceAll("_", " ");
  const wanted = plain(filterOf(picker).value).trim();
  for (const box of boxesOf(picker)) box.parentNode.hidden = !plain(box.nextElementSibling.textContent).includes(wanted);
  picker.querySelector("[role=status]").textContent = wanted && picker.dataset.found.replace("{n}", foundIn(picker).length);
}

/** Call before `part` is redrawn, and what it returns afterwards: a search goes on where it was. */
export function carrySearches(part) {
  const searches = [...part.querySelectorAll("[data-picker]")].map((picker) => ({
    name: picker.dataset.picker,
    text: filterOf(picker).value,
    scrolled: [".chips", ".options"].map((list) => [list, picker.querySelector(list).scrollTop]),
  }));
  return () => {
    for (const { name, text, scrolled } of searches) {
      const twin = part.querySelector(`[data-picker="${name}"]`);
      if (!twin) continue;
      filterOf(twin).value = text;
      if (text) filter(twin);
      for (const [list, top] of scrolled) twin.querySelector(list).scrollTop = top;
    }
  };
}

export function watchColumnPickers(form) {
  function on(type, selector, act) {
    const listener = (event) => {
      const picker = event.target.closest("[data-picker]");
      if (picker && event.target.matches(selector)) act(picker, event);
    };
    form.addEventListener(type, listener, true);
  }
  const valuesOf = (boxes) => boxes.map((box) => box.value);

  on("input", "[type=search]", filter);
  on("input", "[type=checkbox]", (picker, event) => {
    const box = event.target;
    event.stopPropagation();
    if (box.closest(".chips")) {
      const neighbour = box.parentNode.nextElementSibling ?? box.parentNode.previousElementSibling;
      (neighbour?.control ?? picker.querySelector("summary")).focus({ preventScroll: true });
    }
    choose(picker, [box.value], box.checked);
  });
  on("click", "[data-all], [data-none]", (picker, { target }) => choose(picker, valuesOf(foundIn(picker)), target.matches("[data-all]")));
  on("keydown", "[type=search]", (picker, event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    const [box, found] = [event.target, valuesOf(foundIn(picker))];
    const name = found.length === 1 ? found[0] : found.find((value) => value === box.value.trim());
    if (name === undefined) return;
    box.value = "";
    filter(picker);
    choose(picker, [name], true);
  });
}
