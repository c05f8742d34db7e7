// Shows or hides every answer in the list of cards.
const toggle = document.getElementById("toggle-answers");

toggle.addEventListener("click", (event) => {
  event.preventDefault();
  const open = toggle.textContent === toggle.dataset.show;
  for (const card of document.querySelectorAll(".listed")) card.open = open;
  toggle.textContent = open ? toggle.dataset.hide : toggle.dataset.show;
});
