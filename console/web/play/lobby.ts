import { actionButton } from "../ui/action";
import { checkbox, el } from "../ui/dom";
import { counted } from "../ui/words";
import { describeControls } from "./controls";
import { LINK_LABEL } from "./match";

const BOT_CHOICES = [0, 1, 2, 3];

export interface EncounterOffer {
  hideoutId: string;
  raidId: string;
  title: string;
}

/** What is chosen in the lobby. */
export interface Choices {
  /** Without one, the run is for practice. */
  offer?: EncounterOffer;
  bots: number;
  laggy: boolean;
}

export const USUAL_CHOICES: Choices = { bots: 2, laggy: false };

export interface LobbyListener {
  choose(change: Partial<Choices>): void;
  start(): Promise<void>;
  decline(): void;
}

/** The screen before a fight. `replacesRun` is whether another run is going on behind it. */
export function lobby(
  { offer, bots, laggy }: Choices,
  replacesRun: boolean,
  listener: LobbyListener,
): HTMLElement {
  const botChoice = el(
    "select",
    { id: "bots" },
    ...BOT_CHOICES.map((count) => new Option(counted(count, "bot"), String(count))),
  );
  botChoice.value = String(bots);
  botChoice.onchange = () => listener.choose({ bots: Number(botChoice.value) });

  const stakes = offer
    ? "Clear the pack and the crew passes. Lose, give up or leave the page for 30 s, and it takes casualties. The backup window waits once you start."
    : "Fight through each stage to its core. Nothing is at stake, and your raids go on meanwhile.";
  const sheet = el(
    "div",
    { class: "sheet" },
    el("h3", { text: offer?.title ?? "A run for practice" }),
    el("p", { text: stakes }),
    replacesRun && el("p", { text: "Starting this ends the run that you are in." }),
    describeControls(),
    el("label", { class: "check" }, "Play beside", botChoice),
    checkbox("link", LINK_LABEL, laggy, (on) => listener.choose({ laggy: on })),
    el(
      "div",
      { class: "buttons" },
      actionButton({ id: "start", class: "primary", text: "Start" }, listener.start),
      offer && actionButton({ id: "decline", text: "Not now" }, listener.decline),
    ),
  );
  return el("div", { class: "lobby" }, sheet);
}
