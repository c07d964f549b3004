import type { Party } from "generated/api";
import { newSecret } from "../api/call";
import { addBots } from "../api/console";
import type { Hideout } from "../city/hideout";
import { catalog } from "../session/catalog";
import { actionButton } from "../ui/action";
import { showError } from "../ui/alerts";
import { type Child, dropDown, el, tag } from "../ui/dom";
import { counted } from "../ui/words";
import { mayUse } from "./choices";
import { invitation } from "./invitation";
import { describeCrewHelp, memberRow, ownMember } from "./party_list";
import type { Peer } from "./peer";
import type { Seat } from "./seat";

export interface Room {
  party: Party;
  peer: Peer;
  seat: Seat;
  hideout: Hideout;
  changeLoadout(loadoutId: string): void;
}

/** What play is waiting for. */
export function describeWait({ members, startPlayers }: Party): string {
  const connected = members.filter((member) => member.connected);
  const missing = startPlayers - connected.length;
  if (missing > 0)
    return `Waiting for ${counted(missing, "more player")}. Play begins when everyone is ready.`;
  const slow = connected.filter(({ ready }) => !ready).map(({ name }) => name);
  return slow.length > 0 ? `Waiting for ${slow.join(", ")} to be ready.` : "Starting.";
}

function seatRows({ party, peer }: Room): HTMLElement[] {
  const taken = party.members.map((member) =>
    memberRow(member, party, peer, member.ready ? tag("ready", "good") : tag("not ready")),
  );
  const free = Array.from({ length: peer.seats - taken.length }, (_, i) => {
    const guest = party.expected[i];
    return el("li", {
      class: "member free",
      text: guest ? `${guest.name || guest.playerId} is invited` : "Free seat",
    });
  });
  return [...taken, ...free];
}

function loadoutChoice({ party, peer, hideout, seat, changeLoadout }: Room): Child {
  const own = ownMember(party, peer);
  // What a player has unlocked is known only while its hideout is the open one.
  const usable = catalog.loadoutsOf(seat.missionId).filter(
    (one) =>
      one.loadoutId === own?.loadoutId ||
      (seat.player?.playerId === hideout.id ? mayUse(one, hideout) : !one.locked),
  );
  if (!own || !seat.player || usable.length < 2) return undefined;
  const options = usable.map(({ loadoutId, name }): [string, string] => [loadoutId, name]);
  return el(
    "label",
    { class: "field" },
    "Loadout",
    dropDown({ id: "loadout" }, options, own.loadoutId, changeLoadout),
  );
}

/** A session that waits for its party to be ready. */
export function waitingRoom(room: Room): HTMLElement {
  const { party, peer, seat } = room;
  const ready = ownMember(party, peer)?.ready;
  const open = !party.guestsOnly;
  const addBot = actionButton({ id: "add-bot", text: "Add a bot" }, () =>
    addBots({ ...seat.admission, requestId: newSecret(), count: 1 }),
  );
  addBot.disabled = party.members.length >= peer.seats;
  return el(
    "div",
    { class: "sheet" },
    el("h3", { text: seat.title ?? "Waiting for the party" }),
    party.crew && describeCrewHelp(party.crew),
    open && invitation(party.joinCode),
    el("ul", { id: "seats", class: "members", "aria-label": "Seats" }, ...seatRows(room)),
    open && loadoutChoice(room),
    el(
      "div",
      { class: "buttons", "data-key": "buttons" },
      actionButton({ id: "ready", class: ready ? "" : "primary", text: ready ? "Not ready" : "Ready" }, () =>
        peer.command({ kind: ready ? "UNREADY" : "READY" }, showError),
      ),
      open && addBot,
    ),
  );
}
