// The buttons that copy a command.

/**
 * @param {HTMLElement} button
 * @returns {Promise<void>}
 */
async function copyCommand(button) {
  const command = button.previousElementSibling;
  const announcement = document.getElementById("copied");
  if (!command || !announcement) return;
  try {
    await navigator.clipboard.writeText(command.textContent ?? "");
    button.dataset.copied = "";
    announcement.textContent = "Copied";
  } catch {
    getSelection()?.selectAllChildren(command);
    announcement.textContent = "The browser allows no copy. The command is selected.";
  }
  // The tick stays until the reader moves on.
  const reset = () => {
    delete button.dataset.copied;
    announcement.textContent = "";
  };
  button.addEventListener("blur", reset, { once: true });
  button.addEventListener("pointerleave", reset, { once: true });
}

document.addEventListener("click", (event) => {
  const button = event.target instanceof Element ? event.target.closest(".copy") : null;
  if (button instanceof HTMLElement) void copyCommand(button);
});

