import type { Raid, RaidEncounter, RaidEvent } from "generated/api";
import { showAlert, type Tone } from "../ui/alerts";
import { type Child, el } from "../ui/dom";
import { countdown } from "./countdown";
import type { Hideout, HideoutListener } from "./hideout";
import { describeHaul, describeResult, names, openEncounter } from "./raid_facts";

/** Raises alerts for what a player would want to hear of, whichever view is shown. */
export class News implements HideoutListener {
  /** An alert for each backup window that is open, which goes when that closes. */
  private windows = new Map<string, HTMLElement>();

  constructor(
    private readonly hideout: Hideout,
    private readonly reveal: (raidId: string) => void,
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

  happened({ raid, backupArrived, encounterResolved, raidCompleted }: RaidEvent): void {
    if (!raid) return;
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

  missedEvents(): void {
    const detail =
      "The server has another ledger, or has dropped the events since this page last heard from it.";
    showAlert("plain", "Some alerts may be missing", detail);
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
    return showAlert(tone, title, detail, () => this.reveal(raidId));
  }
}
