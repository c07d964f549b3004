import { keepToken } from "../api/call";
import { el, note } from "./dom";
import { sentence } from "./words";

/** `refusal` is empty if no token has been tried. */
export function askForToken(refusal: string): void {
  if (document.querySelector("dialog")) return;
  const input = el("input", {
    id: "token",
    type: "password",
    required: "",
    pattern: "\\s*[A-Za-z0-9_.~\\-]+\\s*",
    title: "Letters, digits and - _ . ~",
    "aria-label": "Operator's token",
  });
  const form = el(
    "form",
    {},
    el("h3", { text: "Operator's token" }),
    note("`packraid token --role operator` makes one. Only this tab keeps it."),
    refusal && el("p", { class: "bad", text: sentence(refusal) }),
    input,
    el("button", { class: "primary", text: "Open the console" }),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    keepToken(input.value.trim());
    location.reload();
  };
  const dialog = el("dialog", { class: "sheet" }, form);
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}
