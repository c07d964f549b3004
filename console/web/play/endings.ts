import type { Reason } from "generated/constants";
import { showAlert } from "../ui/alerts";
import { openDialog } from "../ui/dialog";
import { button, el } from "../ui/dom";
import { sentence } from "../ui/words";
import type { Ending } from "./peer";

const TITLES: Partial<Record<Reason, string>> = {
  KICKED: "You were kicked from the session",
  SESSION_FULL: "The session is full",
  NOT_INVITED: "You are not on the session's guest list",
  SUPERSEDED: "Another page has taken your seat",
  LOADOUT_LOCKED: "That loadout is locked",
  LOADOUT_NOT_FOUND: "The session has no such loadout",
  BAD_NAME: "That name cannot be used",
  BAD_ID: "That hideout cannot play",
};

const SCRIPT_FAULTS: Partial<Record<Reason, string>> = {
  SCRIPT_ERROR: "A script failed",
  SCRIPT_OVER_BUDGET: "A script went over its budget",
};

export function isScriptFault({ reason }: Ending): boolean {
  return reason in SCRIPT_FAULTS;
}

/** An alert has no room for a traceback, so it only leads back to it. */
function showScriptFault(title: string, message: string): void {
  const open = (): void => {
    // The focus starts here, and not on the button, which a Space that was meant as a jump would press.
    const text = el("pre", { class: "traceback", tabindex: "0", text: message });
    const close = button({ id: "close-fault", text: "Close" }, () => dialog.close());
    const dialog = openDialog("fault", el("form", {}, el("h3", { class: "bad", text: title }), text, close));
  };
  showAlert("bad", title, "It ended the session. Click to read why.", open);
  open();
}

/** Says why the page has no seat, or has it no longer. */
export function announceEnding({ reason, message }: Ending): void {
  const fault = SCRIPT_FAULTS[reason as Reason];
  if (fault) return showScriptFault(fault, message);
  const title = TITLES[reason as Reason];
  showAlert(title ? "bad" : "plain", title ?? "The session is over", sentence(message));
}
