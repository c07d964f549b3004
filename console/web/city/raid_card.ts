import { dispatchBackup, type Encounter, type Raid, resolveEncounter } from "../api/raid";
import type { EncounterOffer } from "../play/lobby";
import { actionButton } from "../ui/action";
import { showAlert } from "../ui/alerts";
import { button, type Child, el, note, setShare } from "../ui/dom";
import { lastWord, minutes, percent } from "../ui/words";
import { countdown, progress } from "./countdown";
import type { Hideout } from "./hideout";
import type { Plan } from "./plan";
import {
  bestSum,
  describeLoot,
  describeResult,
  fateOf,
  names,
  onSite,
  outcomeOf,
  pendingEncounter,
  wavesIn,
} from "./raid_facts";

export interface Desk {
  hideout: Hideout;
  plan: Plan;
  play(offer: EncounterOffer): void;
}

function card(raid: Raid, style: string, status: Child[], ...body: Child[]): HTMLElement {
  const title = el(
    "div",
    { class: "row" },
    el("h3", { text: raid.destination.name }),
    el("span", {}, ...status),
  );
  const { encounter } = raid;
  const result =
    encounter?.result &&
    el("p", { class: outcomeOf(encounter) }, describeResult(encounter.result, encounter.threat));
  return el("article", { class: `card raid ${style}` }, title, note(names(raid.crew)), result, ...body);
}

function timedCard(raid: Raid, phase: string, from: string, until: string): HTMLElement {
  const odds =
    !raid.encounter &&
    phase !== "Returning" &&
    note(`Chance of an encounter: ${percent(raid.encounterChance)}`);
  return card(raid, "", [`${phase} `, countdown(until)], odds, progress("bar", from, until));
}

function choices(raid: Raid, { threat }: Encounter, { hideout, plan, play }: Desk): Child[] {
  const { raidId, destination } = raid;
  const { backup } = plan;
  const send = actionButton({ class: "backup", text: "Send backup" }, async () => {
    const raccoonIds = backup.map(({ raccoonId }) => raccoonId);
    plan.clear();
    const { inTime } = await dispatchBackup({ ...hideout.newChange(), raidId, raccoonIds });
    if (!inTime) showAlert("warning", "Backup will be late", "It cannot get there before the window closes.");
  });
  send.disabled = backup.length === 0;
  const confirm = actionButton({ class: "confirm", text: "Confirm" }, () =>
    resolveEncounter({ ...hideout.newChange(), raidId }),
  );
  const offer = { hideoutId: hideout.id, raidId, title: `${threat.name} at ${destination.name}` };
  const walk = minutes(hideout.clock.realSeconds(plan.walkMs(backup, destination.distanceM)));
  return [
    el(
      "div",
      { class: "buttons" },
      button({ class: "primary play", text: "Play it" }, () => play(offer)),
      send,
      confirm,
    ),
    backup.length > 0 && note(`Backup would be ${names(backup)}: ${walk} away. Tick raccoons to send fewer.`),
  ];
}

function encounterCard(raid: Raid, encounter: Encounter, desk: Desk): HTMLElement {
  const { threat } = encounter;
  if (encounter.live) return card(raid, "pending", ["Being played"], el("p", { text: threat.name }));
  const sum = bestSum(onSite(raid), threat);
  const enough = sum >= threat.threshold;
  const verdict = enough ? "They would pass." : `Some would be ${fateOf(threat)}.`;
  return card(
    raid,
    "pending",
    ["Resolves in ", countdown(encounter.closesAtMs)],
    el(
      "p",
      {},
      el("strong", { text: `${threat.name}. ` }),
      `They have ${sum} of the ${threat.threshold} `,
      `${threat.stats.map(lastWord).join(" or ")} that it takes. ${verdict}`,
    ),
    setShare(el("span", { class: `bar ${enough ? "good" : "bad"}` }), Math.min(1, sum / threat.threshold)),
    ...wavesIn(raid, "WAVE_STATE_OUTBOUND").map((wave) =>
      note(`${names(wave.raccoons)}: there in `, countdown(wave.arrivesAtMs)),
    ),
    ...choices(raid, encounter, desk),
  );
}

export function raidCard(raid: Raid, desk: Desk): HTMLElement {
  const encounter = pendingEncounter(raid);
  if (encounter) return encounterCard(raid, encounter, desk);
  switch (raid.phase) {
    case "RAID_PHASE_TRAVELING":
      return timedCard(raid, "Traveling", raid.dispatchedAtMs, raid.arrivesAtMs);
    case "RAID_PHASE_LOOTING":
      return timedCard(raid, "Looting", raid.arrivesAtMs, raid.leavesAtMs);
    case "RAID_PHASE_RETURNING":
      return timedCard(raid, "Returning", raid.leavesAtMs, raid.completesAtMs);
    default:
      return card(
        raid,
        "finished",
        ["Complete"],
        el("p", { text: `Brought ${describeLoot(raid.haul?.loot ?? [])}.` }),
      );
  }
}
