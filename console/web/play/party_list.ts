// Who is in a session, as the waiting room and the sidebar show it.
import type { Party, Party_CrewHelp, Party_Member } from "generated/api";
import { catalog } from "../session/catalog";
import { inBrief, readingsOf } from "../session/declared";
import { vitalShares } from "../session/draw_entities";
import type { Snapshot } from "../session/frames";
import type { Stage } from "../session/stages";
import { actionButton } from "../ui/action";
import { showError } from "../ui/alerts";
import { askFirst } from "../ui/dialog";
import { type Child, el, note, setShare, tag } from "../ui/dom";
import { counted, signedPercent } from "../ui/words";
import type { Peer } from "./peer";

export function ownMember({ members }: Party, peer: Peer): Party_Member | undefined {
  return members.find(({ participant }) => participant === peer.participant);
}

export function isOwner({ latest, entityId }: Peer): boolean {
  return latest?.run.owner === entityId - 1;
}

async function kick({ name, seat, participant }: Party_Member, peer: Peer): Promise<void> {
  // The command names a seat, which another player may take while the question is open.
  const stillHolds = (): boolean =>
    Boolean(peer.latest?.party?.members.some((one) => one.seat === seat && one.participant === participant));
  const cost = "They cannot come back to this session.";
  if ((await askFirst({ title: `Kick ${name}?`, cost, action: "Kick", stillHolds })) && stillHolds())
    peer.command({ kind: "KICK", seat }, showError);
}

/** `state` is what is shown of the member beside its name, and `fields` are shown under it. */
export function memberRow(
  member: Party_Member,
  party: Party,
  peer: Peer,
  state: Child,
  fields?: string,
): HTMLElement {
  const { name, seat, participant, loadoutId } = member;
  const own = participant === peer.participant;
  const loadout = catalog.loadoutName(loadoutId, peer.missionId);
  const roles = [own && "you", seat === peer.latest?.run.owner && "owner", loadout];
  const mayKick = isOwner(peer) && !own && !party.guestsOnly;
  return el(
    "li",
    { class: own ? "member own" : "member", "data-key": String(participant) },
    el(
      "div",
      { class: "who" },
      el("strong", { text: name }),
      note(roles.filter(Boolean).join(" · ")),
      fields !== undefined && el("div", { class: "fields", text: fields, title: fields }),
    ),
    member.connected ? state : tag("away", "bad"),
    mayKick &&
      actionButton({ class: "kick small", text: "Kick", "aria-label": `Kick ${name}` }, () =>
        kick(member, peer),
      ),
  );
}

export function describeCrewHelp({
  onSite,
  healthPercent,
  shieldPercent,
  damagePercent,
}: Party_CrewHelp): Child {
  const help = Object.entries({ health: healthPercent, shield: shieldPercent, damage: damagePercent })
    .map(([what, points]) => `${what}\u00a0${signedPercent(points)}`)
    .join(", ");
  return el("p", { class: "crew-help", text: `With ${counted(onSite, "raccoon")} on site: ${help}.` });
}

function condition(stage: Stage, { entities }: Snapshot, member: Party_Member): Child {
  const player = entities.get(member.seat + 1);
  if (!player) return undefined;
  if (player.down) return tag("down", "bad");
  const [health, shield] = vitalShares(stage, player, member);
  const label = `shield ${player.shield} of ${member.maxShield}, health ${player.health} of ${member.maxHealth}`;
  return el(
    "div",
    { class: "condition", role: "img", "aria-label": label, title: label },
    setShare(el("span", { class: "bar shield" }), shield),
    setShare(el("span", { class: "bar health" }), health),
  );
}

/** The game's own of another player, if it has any that all may see. The own player's are on the map. */
export function publicFields(stage: Stage, snapshot: Snapshot, seat: number, peer: Peer): string | undefined {
  const readings = readingsOf(stage.cast.game, snapshot.entities.get(seat + 1), snapshot.tick, peer.entityId);
  return readings.length > 0 && seat + 1 !== peer.entityId ? inBrief(readings).join(" · ") : undefined;
}

/** The party in a fight. */
export function partyStatus(stage: Stage, snapshot: Snapshot, peer: Peer): Child[] {
  const { party } = snapshot;
  if (!party) return [];
  const rows = party.members.map((member) => {
    const fields = publicFields(stage, snapshot, member.seat, peer);
    return memberRow(member, party, peer, condition(stage, snapshot, member), fields);
  });
  const hasRoom = !party.guestsOnly && party.members.length < peer.seats;
  return [
    el("ul", { class: "members" }, ...rows),
    party.crew && describeCrewHelp(party.crew),
    hasRoom && note("A friend can join with the code ", el("strong", { text: party.joinCode }), "."),
  ];
}
