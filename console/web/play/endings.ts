import type { Reason } from "generated/constants";
import { showAlert } from "../ui/alerts";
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

/** Says why the page has no seat, or has it no longer. */
export function announceEnding({ reason, message }: Ending): void {
  const title = TITLES[reason as Reason];
  showAlert(title ? "bad" : "plain", title ?? "The session is over", sentence(message));
}
