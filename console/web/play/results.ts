import type { LootStack, RunResults, RunState } from "generated/api";
import { TICKS_PER_SECOND } from "generated/constants";
import { listRuns } from "../api/raid";
import { sleep } from "../api/retry";
import type { Hideout } from "../city/hideout";
import { describeLoot } from "../city/raid_facts";
import { paidTo, runKey } from "../city/run_card";
import { showError } from "../ui/alerts";
import { button, type Child, el, note, tag } from "../ui/dom";
import { minutes } from "../ui/words";
import { isOwner } from "./party_list";
import type { Peer } from "./peer";
import type { Seat } from "./seat";

const MAX_LOOKS = 5;
const LOOK_AGAIN_MS = 1000;

/** What the ledger has paid a player for a run. Undefined if it has no such run, or this server has no ledger. */
export async function readPay(
  playerId: string,
  sessionId: string,
  epoch: number,
): Promise<LootStack[] | undefined> {
  for (let look = 0; look < MAX_LOOKS; look++) {
    const page = await listRuns({ hideoutId: playerId, pageSize: 5 }).catch(() => undefined);
    if (!page) break;
    const run = page.runs.find((one) => runKey(one) === runKey({ sessionId, epoch }));
    if (run) return paidTo(run, playerId);
    await sleep(LOOK_AGAIN_MS);
  }
  return undefined;
}

export function describePayment(paid: LootStack[], playerId: string, hideout: Hideout): string {
  if (paid.length === 0) return "This run paid you nothing.";
  const loot = describeLoot(paid);
  const isOpen = hideout.id === playerId;
  if (isOpen && hideout.missing) return `${loot} will reach the hideout ${playerId} once you create it.`;
  const waiting = isOpen ? (hideout.holdings.store?.claimable ?? []) : [];
  const full = waiting.length > 0 ? ` Waiting there to be claimed, in all: ${describeLoot(waiting)}.` : "";
  return `${loot} reached the hideout ${playerId}.${full}`;
}

/** `own` is the person's number as a participant. */
function scoreboard({ players, durationTicks }: RunResults, own: number): Child[] {
  const row = (name: Child[], ...cells: (string | number)[]): HTMLElement =>
    el("tr", {}, el("th", {}, ...name), ...cells.map((cell) => el("td", { text: String(cell) })));
  const rows = players.map(
    ({ participant, name, left, kills, damageDealt, damageTaken, revives, rewards }) => {
      const who = [`${name} `, participant === own ? tag("You") : left && tag("left")];
      return row(who, kills, damageDealt, damageTaken, revives, rewards);
    },
  );
  const head = el("thead", {}, row([], "kills", "dealt", "taken", "revives", "earned"));
  return [
    note(`After ${minutes(durationTicks / TICKS_PER_SECOND)}.`),
    el("table", {}, head, el("tbody", {}, ...rows)),
  ];
}

export interface Reader {
  seat: Seat;
  peer: Peer;
  /** What reached the hideout, if that is known. */
  payment: string;
  leave(): void;
}

/** For a run that has been won or lost. */
export function resultSheet({ results, phase }: RunState, { seat, peer, payment, leave }: Reader): Child {
  if (!results) return undefined;
  const won = phase === "VICTORY";
  const { encounter } = seat;
  const canGoOn = !encounter && peer.latest !== undefined;
  const again = button({ id: "again", text: "Play again" }, () => peer.command({ kind: "RESET" }, showError));
  return el(
    "div",
    { class: "sheet" },
    el("h3", { class: won ? "good" : "bad", text: won ? "Victory" : "Defeat" }),
    encounter && el("p", { text: won ? "The crew passes the encounter." : "The crew fails the encounter." }),
    ...scoreboard(results, peer.participant),
    payment && el("p", { id: "payment", text: payment }),
    canGoOn && !isOwner(peer) && note("Stay, and the session's owner can start another run."),
    el(
      "div",
      { class: "buttons" },
      button({ id: "done", class: "primary", text: encounter ? "Back to the city" : "Leave" }, leave),
      canGoOn && isOwner(peer) && again,
    ),
  );
}
