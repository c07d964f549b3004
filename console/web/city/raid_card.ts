import type { Raid, RaidEncounter } from "generated/api";
import { dispatchBackup, resolveEncounter } from "../api/raid";
import type { EncounterOffer } from "../play/choices";
import { actionButton } from "../ui/action";
import { showAlert } from "../ui/alerts";
import { askFirst } from "../ui/dialog";
import { type Child, el, note, setShare } from "../ui/dom";
import { lastWord, minutes, percent } from "../ui/words";
import { countdown, progress } from "./countdown";
import type { Hideout } from "./hideout";
import type { Plan } from "./plan";
import {
  bestSum,
  crewAt,
  describeHaul,
  describeResult,
  expectedOnSite,
  fateOf,
  isLate,
  names,
  onSite,
  openEncounter,
  outcomeOf,
  passes,
  pendingEncounter,
  savingWave,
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
  const attributes = { class: `card raid ${style}`, "data-key": raid.raidId, tabindex: "-1" };
  return el("article", attributes, title, note(names(raid.crew)), result, ...body);
}

function timedCard(raid: Raid, phase: string, from: string, until: string, desk: Desk): HTMLElement {
  const atRisk = !raid.encounter && !desk.hideout.isQuiet(raid);
  const odds = atRisk && note(`Chance of an encounter: ${percent(raid.encounterChance)}`);
  return card(raid, "", [`${phase} `, countdown(until)], odds, progress("bar", from, until));
}

/** What would come of sending those who are picked. */
function backupForecast(raid: Raid, encounter: RaidEncounter, { hideout, plan }: Desk): Child {
  const { backup } = plan;
  if (encounter.wavesUsedUp) return note("It has had all the backup that one encounter may.");
  if (backup.length === 0 || hideout.trouble) return undefined;
  const walk = minutes(hideout.clock.realSeconds(plan.walkMs(backup, raid.destination.distanceM)));
  const who = `Backup would be ${names(backup)}: ${walk} away`;
  if (!plan.arrivesInTime(backup, raid, encounter))
    return el("p", { class: "note bad", text: `${who}, which is too late.` });
  const enough = passes([...expectedOnSite(raid, encounter), ...backup], encounter.threat);
  return note(`${who}, in time${enough ? "" : " but not enough"}. Tick raccoons to choose who goes.`);
}

async function sendBackup({ raidId, destination }: Raid, { hideout, plan }: Desk): Promise<void> {
  const raccoonIds = plan.backup.map(({ raccoonId }) => raccoonId);
  const { inTime } = await dispatchBackup({ ...hideout.newChange(), raidId, raccoonIds });
  plan.clear();
  if (!inTime)
    showAlert("bad", "Backup will be late", `It cannot reach ${destination.name} before the window closes.`);
}

async function confirm(raid: Raid, encounter: RaidEncounter, { hideout }: Desk): Promise<void> {
  const { threat } = encounter;
  const change = { ...hideout.newChange(), raidId: raid.raidId };
  const hope = savingWave(raid, encounter) ? " The backup on its way would save them, if you wait." : "";
  const cost = `${crewAt(raid)} would fail the check, and some would be ${fateOf(threat)}.${hope}`;
  const wouldFail = (one: Raid): boolean =>
    one.raidId === raid.raidId && openEncounter(one) !== undefined && !passes(onSite(one), threat);
  const stillHolds = (): boolean => hideout.active.some(wouldFail);
  if (
    wouldFail(raid) &&
    !(await askFirst({ title: "Take the losses?", cost, action: "Confirm", stillHolds }))
  )
    return;
  await resolveEncounter(change);
}

function choices(raid: Raid, encounter: RaidEncounter, desk: Desk): HTMLElement {
  const { hideout, plan } = desk;
  const title = `${encounter.threat.name} at ${raid.destination.name}`;
  const offer = { hideoutId: hideout.id, raidId: raid.raidId, title };
  const send = actionButton({ class: "backup", text: "Send backup" }, () => sendBackup(raid, desk));
  send.disabled = plan.backup.length === 0 || encounter.wavesUsedUp;
  const play = actionButton({ class: "primary play", text: "Play it" }, () => desk.play(offer));
  play.disabled = encounter.attemptsUsedUp;
  return el(
    "div",
    { class: "buttons", "data-key": "choices" },
    play,
    send,
    actionButton({ class: "confirm", text: "Confirm" }, () => confirm(raid, encounter, desk)),
  );
}

function encounterCard(raid: Raid, encounter: RaidEncounter, desk: Desk): HTMLElement {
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
      note(
        `${names(wave.raccoons)}: there in `,
        countdown(wave.arrivesAtMs),
        isLate(wave, encounter) && ", too late",
      ),
    ),
    choices(raid, encounter, desk),
    backupForecast(raid, encounter, desk),
    encounter.attemptsUsedUp && note("It has been played as often as one encounter may."),
  );
}

export function raidCard(raid: Raid, desk: Desk): HTMLElement {
  const encounter = pendingEncounter(raid);
  if (encounter) return encounterCard(raid, encounter, desk);
  switch (raid.phase) {
    case "RAID_PHASE_TRAVELING":
      return timedCard(raid, "Traveling", raid.dispatchedAtMs, raid.arrivesAtMs, desk);
    case "RAID_PHASE_LOOTING":
      return timedCard(raid, "Looting", raid.arrivesAtMs, raid.leavesAtMs, desk);
    case "RAID_PHASE_RETURNING":
      return timedCard(raid, "Returning", raid.leavesAtMs, raid.completesAtMs, desk);
    default:
      return card(raid, "finished", ["Complete"], raid.haul && el("p", { text: describeHaul(raid.haul) }));
  }
}
