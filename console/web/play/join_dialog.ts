import type { LiveSessionInfo, Party, Party_Member } from "generated/api";
import { inspectSession } from "../api/session";
import { FIRST_HIDEOUT, type Identity } from "../city/last_player";
import { catalog } from "../session/catalog";
import { describeError } from "../ui/alerts";
import { openDialog } from "../ui/dialog";
import { button, el, note, setText } from "../ui/dom";

const NAMES = ["Bandit", "Pepper", "Maple", "Ziggy", "Olive", "Rascal", "Biscuit", "Juniper"];

export function seatOf({ members }: Party, playerId: string): Party_Member | undefined {
  return members.find((member) => member.playerId === playerId);
}

/** Whoever joins as a seated player takes that seat, so a page that may be someone else's gets a new player. */
function suggest(party: Party, current: Identity): Identity {
  const seat = seatOf(party, current.playerId);
  const isOwn = party.guestsOnly || (current.playerId !== FIRST_HIDEOUT && !seat?.connected);
  if (isOwn) return { ...current, name: seat?.name ?? current.name };
  const free = NAMES.filter((name) => party.members.every((member) => member.name !== name));
  const name = free[Math.floor(Math.random() * free.length)] ?? "Friend";
  return { name, playerId: `${name.toLowerCase()}-${1000 + Math.floor(Math.random() * 9000)}` };
}

/** Asks who is joining a session. It never answers with a player who is connected to it. */
export function askWhoJoins(
  { session, party, raidId }: LiveSessionInfo,
  current: Identity,
  replacesRun: boolean,
): Promise<Identity | undefined> {
  const suggested = suggest(party, current);
  const name = el("input", { id: "join-name", value: suggested.name, maxlength: "64" });
  const id = el("input", {
    id: "join-hideout",
    value: suggested.playerId,
    required: "",
    spellcheck: "false",
  });
  const problem = el("p", { id: "join-problem", class: "bad", role: "alert" });
  const form = el(
    "form",
    {},
    el("h3", { text: `Join: ${catalog.titleOf({ ...session, raidId })}` }),
    el("p", { text: `In it: ${party.members.map((member) => member.name).join(", ") || "nobody yet"}.` }),
    replacesRun && el("p", { text: "Joining it ends the run that you are in." }),
    el("label", {}, "Your name", name),
    el("label", {}, "Your hideout", id),
    note("Your rewards go there. Each player needs one of their own, and a new one is made for you."),
    problem,
    el(
      "div",
      { class: "buttons" },
      el("button", { id: "join", class: "primary", text: "Join" }),
      button({ text: "Cancel" }, () => dialog.close()),
    ),
  );
  const dialog = openDialog("join-dialog", form);
  name.select();
  return new Promise((answer) => {
    dialog.onclose = () => answer(undefined);
    form.onsubmit = async (event) => {
      event.preventDefault();
      const who = { playerId: id.value.trim() || suggested.playerId, name: name.value.trim() };
      try {
        const { info } = await inspectSession({ sessionId: session.sessionId });
        const seat = seatOf(info.party, who.playerId);
        if (seat?.connected) throw new Error(`${seat.name} is playing for that hideout. Choose another`);
        answer(who);
        dialog.close();
      } catch (error) {
        setText(problem, describeError(error));
      }
    };
  });
}
