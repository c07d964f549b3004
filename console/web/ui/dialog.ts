import { actionButton } from "./action";
import { type Child, el } from "./dom";

const RECHECK_MS = 200;

/** Shows a dialog over the page, until it is closed. */
export function openDialog(id: string, content: Child): HTMLDialogElement {
  const dialog = el("dialog", { id, class: "sheet" }, content);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export interface Question {
  title: string;
  cost: string;
  action: string;
  /** Once this is false the question is withdrawn, as if it had been cancelled. */
  stillHolds(): boolean;
}

/** Asks before something that cannot be undone. The focus starts on "Cancel", and Esc cancels too. */
export function askFirst({ title, cost, action, stillHolds }: Question): Promise<boolean> {
  const choices = el(
    "div",
    { class: "buttons" },
    actionButton({ id: "cancel", text: "Cancel" }, () => dialog.close()),
    actionButton({ id: "proceed", class: "costly", text: action }, () => dialog.close("yes")),
  );
  const form = el("form", {}, el("h3", { text: title }), el("p", { text: cost }), choices);
  const dialog: HTMLDialogElement = openDialog("question", form);
  const timer = setInterval(() => stillHolds() || dialog.close(), RECHECK_MS);
  return new Promise((answer) => {
    dialog.onclose = () => {
      clearInterval(timer);
      answer(dialog.returnValue === "yes");
    };
  });
}
