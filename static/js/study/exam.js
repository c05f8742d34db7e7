// The signs that a phone's number pad lacks, and a ticket's clock.
for (const key of document.querySelectorAll(".answer [data-key]")) {
  const input = key.closest(".answer").querySelector("input");
  key.addEventListener("pointerdown", (event) => event.preventDefault()); // or the pad would close
  key.addEventListener("click", () => {
    if (key.dataset.key === "/") input.setRangeText("/", input.selectionStart, input.selectionEnd, "end");
    else input.value = /^[-−]/.test(input.value) ? input.value.slice(1) : `−${input.value}`;
    input.focus();
  });
}

const clock = document.getElementById("clock");
if (clock) {
  const end = Date.now() + 1000 * Number(clock.dataset.seconds);
  const tick = () => {
    const left = Math.max(0, Math.round((end - Date.now()) / 1000));
    clock.textContent = left ? `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}` : clock.dataset.over;
    clock.classList.toggle("over", !left);
  };
  tick();
  setInterval(tick, 250);
}
