// Asks before a form does what cannot be undone. This is no module: on a weak signal a page can be tapped long before
// its modules have arrived.
{
  let areModulesRunning = false;
  let tappedEarly;
  document.addEventListener("DOMContentLoaded", () => {
    areModulesRunning = true;
    tappedEarly?.click();
  });

  const ask = (event) => {
    const { target: form, submitter } = event;
    const question = submitter?.dataset.confirm ?? form.dataset.confirm;
    // What leaving an account would delete is known only to accounts/leaving.js.
    const leavesAccount = form.matches("#sign-out, [data-signs-in]") && document.getElementById("left-behind");
    const mustWait = leavesAccount && !areModulesRunning;
    if (!mustWait && (!question || confirm(question))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (mustWait) tappedEarly = submitter;
  };
  document.addEventListener("submit", ask, true);
}
