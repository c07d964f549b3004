import { newSecret } from "../api/call";
import { createSession, playEncounter } from "../api/session";
import { actionButton } from "../ui/action";
import { button, checkbox, el } from "../ui/dom";
import { counted } from "../ui/words";
import { describeControls } from "./controls";
import { LINK_LABEL, type Seat } from "./match";

const BOT_CHOICES = [0, 1, 2, 3];
const USUAL_BOTS = "2";

export interface EncounterOffer {
  hideoutId: string;
  raidId: string;
  title: string;
}

export interface LobbyListener {
  start(seat: Seat, bots: number): void;
  decline(): void;
}

/** The screen before a fight: an encounter if one is offered, else a run for practice. */
export function lobby(offer: EncounterOffer | undefined, listener: LobbyListener): HTMLElement {
  let laggy = false;
  const bots = el(
    "select",
    { id: "bots" },
    ...BOT_CHOICES.map((count) => new Option(counted(count, "bot"), String(count))),
  );
  bots.value = USUAL_BOTS;

  const start = actionButton({ id: "start", class: "primary", text: "Start" }, async () => {
    const request = { requestId: newSecret(), startPlayers: 1 + Number(bots.value) };
    const { ticket, contentHash } = await (offer
      ? playEncounter({ ...request, hideoutId: offer.hideoutId, raidId: offer.raidId })
      : createSession(request));
    const seat = {
      admission: { ticket, contentHash },
      playerKey: newSecret(),
      laggy,
      encounter: Boolean(offer),
    };
    listener.start(seat, request.startPlayers - 1);
  });
  const stakes = offer
    ? "Clear the pack and the crew passes. Lose or give up, and it takes casualties. The backup window waits once you start."
    : "Fight through each stage to its core. Nothing is at stake, and your raids go on meanwhile.";
  const sheet = el(
    "div",
    { class: "sheet" },
    el("h3", { text: offer?.title ?? "A run for practice" }),
    el("p", { text: stakes }),
    describeControls(),
    el("label", { class: "check" }, "Play beside", bots),
    checkbox("link", LINK_LABEL, laggy, (on) => (laggy = on)),
    el("div", { class: "buttons" }, start, offer && button({ text: "Not now" }, listener.decline)),
  );
  return el("div", { class: "lobby" }, sheet);
}
