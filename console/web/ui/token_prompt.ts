import { keepToken } from "../api/call";
import { openDialog } from "./dialog";
import { button, el, note } from "./dom";
import { sentence } from "./words";

let lastRefusal = "";

/** Opens the prompt again. It is hidden until the server has asked for a token. */
export const tokenButton = button(
  { id: "ask-token", class: "primary", text: "Enter a token", hidden: "" },
  prompt,
);

/** Prompts by itself only once, so that a prompt that was closed stays so. `refusal` is empty if none was tried. */
export function askForToken(refusal: string): void {
  lastRefusal = refusal;
  if (!tokenButton.hidden) return;
  tokenButton.hidden = false;
  prompt();
}

/** A token may be pasted with the header that it came in. */
function bareToken(pasted: string): string {
  return pasted.replace(/^\s*(authorization:\s*)?(bearer\s+)?/i, "").trim();
}

function prompt(): void {
  const input = el("input", {
    id: "token",
    type: "password",
    required: "",
    "aria-label": "Operator's token",
  });
  input.oninput = () =>
    input.setCustomValidity(
      /^[\w.~-]+$/.test(bareToken(input.value)) ? "" : "A token has only letters, digits and - _ . ~",
    );
  const command = el("code", { text: "packraid token --keys FILE --role operator" });
  const form = el(
    "form",
    {},
    el("h3", { text: "Operator's token" }),
    note(command, " makes one, from the server's keys. Only this tab keeps it."),
    lastRefusal && el("p", { class: "bad", text: sentence(lastRefusal) }),
    input,
    el("button", { class: "primary", text: "Open the console" }),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    keepToken(bareToken(input.value));
    location.reload();
  };
  openDialog("token-prompt", form);
}
