import type { PurchaseMade, Raid, RaidEncounter, RaidEvent, RunResult } from "generated/api";
import { catalog } from "../session/catalog";
import { showAlert, type Tone } from "../ui/alerts";
import { type Child, el } from "../ui/dom";
import type { Pane } from "./city_view";
import { countdown } from "./countdown";
import type { Hideout, HideoutListener } from "./hideout";
import {
  describeHaul,
  describeLoot,
  describeOverflow,
  describeResult,
  names,
  openEncounter,
} from "./raid_facts";
import { describeOutcome, describePay, paidTo, runKey } from "./run_card";

function describePurchase({ raccoons, extraCapacity, loadoutId, paid }: PurchaseMade): string {
  const goods = loadoutId
    ? `${catalog.loadoutName(loadoutId)} can be chosen in Play`
    : names(raccoons) || `Room for ${extraCapacity} more`;
  return `${goods}. ${paid.length > 0 ? `Paid ${describeLoot(paid)}` : "It was free"}.`;
}

/** Raises alerts for what a player would want to hear of, whichever view is shown. */
export class News implements HideoutListener {
  /** An alert for each backup window that is open, which goes when that closes. */
  private windows = new Map<string, HTMLElement>();

  constructor(
    private readonly hideout: Hideout,
    private readonly reveal: (pane: Pane, key?: string) => void,
  ) {}

  changed(): void {
    const open = new Map<string, HTMLElement>();
    for (const raid of this.hideout.active) {
      const encounter = openEncounter(raid);
      const key = `${raid.raidId} ${encounter?.attempts}`;
      if (encounter) open.set(key, this.windows.get(key) ?? this.announceWindow(raid, encounter));
    }
    for (const [key, alert] of this.windows) if (!open.has(key)) alert.remove();
    this.windows = open;
  }

  /** An event of a kind that is not named here raises nothing. */
  happened(event: RaidEvent): void {
    if (event.raid) this.tellOfRaid(event.raid, event);
    if (event.sessionCompleted) this.tellOfRun(event.sessionCompleted);
    this.tellOfStore(event);
  }

  missedEvents(): void {
    const detail =
      "The server has another ledger, or has dropped the events since this page last heard from it.";
    showAlert("plain", "Some alerts may be missing", detail);
  }

  private tellOfStore({ lootGranted, stageRewarded, offerPurchased }: RaidEvent): void {
    const show = (tone: Tone, title: string, detail: string): unknown =>
      showAlert(tone, title, detail, () => this.reveal("store"));
    if (lootGranted)
      show(
        "good",
        "Loot has arrived",
        `${describeLoot(lootGranted.moved)}.${describeOverflow(lootGranted.overflow)}`,
      );
    // What fits is told once, when the run ends, so that no alert comes in mid-fight.
    if (stageRewarded?.overflow.length) {
      const { stage, loot, overflow } = stageRewarded;
      const paid = `Stage ${stage + 1} paid ${describeLoot(loot)}.`;
      show("plain", "The store is full", paid + describeOverflow(overflow));
    }
    if (offerPurchased) {
      const offer = this.hideout.offers.find(({ offerId }) => offerId === offerPurchased.offerId);
      show("good", offer?.name ?? "Bought", describePurchase(offerPurchased));
    }
  }

  private tellOfRun(run: RunResult): void {
    const { id } = this.hideout;
    const lost = run.outcome === "RUN_OUTCOME_LOST";
    // An encounter's raid tells of it, and a run that was left unpaid is no news to whoever left it.
    if (run.raidId || (!lost && paidTo(run, id).length === 0)) return;
    const title = `${describeOutcome(run)}: ${catalog.titleOf(run)}`;
    showAlert(lost ? "bad" : "good", title, describePay(run, id), () => this.reveal("runs", runKey(run)));
  }

  private tellOfRaid(raid: Raid, { backupArrived, encounterResolved, raidCompleted }: RaidEvent): void {
    const place = raid.destination.name;
    if (backupArrived)
      this.show(raid, "plain", `Backup has reached ${place}`, "It counts towards the check.");
    if (encounterResolved?.result) {
      const { result, threat } = encounterResolved;
      this.show(raid, result.passed ? "good" : "bad", `Resolved at ${place}`, describeResult(result, threat));
    }
    if (raidCompleted) {
      const detail = describeHaul(raidCompleted);
      if (raid.encounter?.result?.aborted) this.show(raid, "bad", `The raid on ${place} is over`, detail);
      else this.show(raid, "good", `Home from ${place}`, detail);
    }
  }

  private announceWindow(raid: Raid, { attempts, threat, closesAtMs }: RaidEncounter): HTMLElement {
    const [title, what] =
      attempts > 0
        ? ["Still pending", "The fight was not played to an end."]
        : ["Encounter", `${names(raid.crew)} ran into: ${threat.name}.`];
    const detail = el("span", {}, `${what} It resolves in `, countdown(closesAtMs), ".");
    return this.show(raid, "warning", `${title} at ${raid.destination.name}`, detail);
  }

  private show({ raidId }: Raid, tone: Tone, title: string, detail: Child): HTMLElement {
    return showAlert(tone, title, detail, () => this.reveal("raids", raidId));
  }
}
