import type { Hideout } from "../city/hideout";
import { actionButton } from "../ui/action";
import { checkbox, type Child, dropDown, el, note, section } from "../ui/dom";
import { counted } from "../ui/words";
import { botRange, type Choices, chosenBots } from "./choices";
import { describeControls } from "./controls";
import { type LoadoutListener, loadoutList } from "./loadout_picker";
import { LINK_LABEL } from "./match";
import { missionDetails, missionList } from "./mission_picker";

export interface LobbyListener extends LoadoutListener {
  /** With `invite`, the session waits for friends instead of starting beside bots. */
  start(invite: boolean): Promise<void>;
  decline(): void;
}

const ENCOUNTER_STAKES =
  "Clear the pack and the crew passes. Lose, give up or leave the page for 30 s, and it takes casualties. The backup window waits once you start. The raccoons on site change your health, shield and damage, by their stats.";

function startForm(choices: Choices, hideout: Hideout, listener: LobbyListener): HTMLElement {
  const name = el("input", { id: "name", value: choices.name, placeholder: hideout.id, maxlength: "64" });
  name.oninput = () => listener.choose({ name: name.value.trim() });
  const [fewest, most] = botRange(choices);
  const counts = Array.from({ length: most - fewest + 1 }, (_, i) => fewest + i);
  const bots = dropDown(
    { id: "bots" },
    counts.map((count) => [String(count), counted(count, "bot")]),
    String(chosenBots(choices)),
    (count) => listener.choose({ bots: Number(count) }),
  );
  return el(
    "div",
    { class: "start", "data-key": "start" },
    el("label", { class: "field" }, "Your name", name),
    el("label", { class: "field" }, "Play beside", bots),
    el(
      "div",
      { class: "buttons" },
      actionButton({ id: "start", class: "primary", text: "Start" }, () => listener.start(false)),
      most > 0 && actionButton({ id: "invite", text: "Invite a friend" }, () => listener.start(true)),
      choices.offer && actionButton({ id: "decline", text: "Not now" }, listener.decline),
    ),
  );
}

/** The screen before a session. `replacesRun` is whether another run is going on behind it. */
export function lobby(
  choices: Choices,
  hideout: Hideout,
  replacesRun: boolean,
  listener: LobbyListener,
): Child[] {
  const { offer, laggy } = choices;
  const loadouts = section("Loadout", loadoutList(choices, hideout, listener));
  const columns = offer
    ? [
        section("At stake", el("p", { text: ENCOUNTER_STAKES })),
        section("Controls", describeControls()),
        loadouts,
      ]
    : [
        section("Mission", missionList(choices, listener.choose)),
        section("Briefing", missionDetails(choices, listener.choose)),
        loadouts,
      ];
  return [
    // Start comes first, so that it is in view however long the lists and however small the window.
    replacesRun && el("p", { text: "Starting this ends the run that you are in." }),
    startForm(choices, hideout, listener),
    el("div", { class: "columns", "data-key": "columns" }, ...columns),
    el(
      "div",
      { class: "small-print", "data-key": "small print" },
      checkbox("link", LINK_LABEL, laggy, (on) => listener.choose({ laggy: on })),
      note("You play for the hideout ", el("strong", { text: hideout.id }), "."),
    ),
  ];
}
