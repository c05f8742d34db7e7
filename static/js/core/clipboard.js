// Unlike the clipboard API, `execCommand` also works on plain HTTP.

/** Copies what stands before the button. */
export function copyBeside(button) {
  getSelection().selectAllChildren(button.previousElementSibling);
  if (document.execCommand("copy")) button.textContent = button.dataset.done;
}
