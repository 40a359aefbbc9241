const link = document.querySelector("#link");
const button = document.querySelector("#copy");

if (link instanceof HTMLInputElement && button) {
  link.addEventListener("focus", () => link.select());
  button.addEventListener("click", async () => {
    link.select();
    // There is no clipboard object on plain HTTP, as on a home network.
    if (navigator.clipboard) await navigator.clipboard.writeText(link.value);
    else document.execCommand("copy");
    button.textContent = gettext("Copied");
  });
}
