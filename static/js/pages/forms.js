import "./send-once.js";
import "./time-zone.js";

document.addEventListener("submit", (event) => {
  const question = event.target instanceof HTMLFormElement && event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// On a phone, the field at fault may be far below the top of a form that has come back.
const faulty = document.querySelector("[aria-invalid=true]");
if (faulty instanceof HTMLElement) {
  faulty.focus({ preventScroll: true });
  faulty.scrollIntoView({ block: "center" });
}
