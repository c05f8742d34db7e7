// A reset link's secret follows the "#", which a browser never sends, so the form has to carry it.
const form = document.getElementById("reset");
const part = (id) => document.getElementById(id);

async function showAccount() {
  const reply = await fetch(form.dataset.account, {
    method: "POST",
    headers: { "X-CSRFToken": form.elements.csrf_token.value },
    body: new URLSearchParams({ link: form.elements.link.value }),
  });
  const answer = await reply.json();
  if (reply.ok) {
    form.elements.username.value = answer.username;
    part("whose").hidden = false;
    if (answer.username === part("left-behind")?.dataset.account) part("switching").hidden = true;
  } else if (reply.status === 404) {
    Object.assign(part("dead-link"), { textContent: answer.error.message, hidden: false });
    part("choosing").hidden = true;
    if (part("switching")) part("switching").hidden = true;
  }
}

if (location.hash && location.hash !== "#main") {
  form.elements.link.value = location.hash.slice(1);
  part("pasted").hidden = true;
  showAccount().catch(() => {}); // with no signal, sending the form says the same
}

// Opening a second link in the same tab changes only the "#".
addEventListener("hashchange", () => location.hash !== "#main" && location.reload());
