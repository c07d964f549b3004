import type { RaidEvent } from "../api/raid";
import { showAlert } from "../ui/alerts";
import { describeLoot, describeResult, names } from "./raid_facts";

/** Raises an alert for the events that a player would want to hear of, whichever view is shown. */
export function announce(event: RaidEvent): void {
  const { raid, encounterPending, backupArrived, windowResumed, encounterResolved, raidCompleted } = event;
  if (!raid) return;
  const place = raid.destination.name;
  if (encounterPending) {
    const detail = `${names(raid.crew)} ran into: ${encounterPending.threat.name}. Decide on the city map.`;
    showAlert("warning", `Encounter at ${place}`, detail);
  }
  if (backupArrived) showAlert("plain", `Backup has reached ${place}`, "It now counts towards the check.");
  if (windowResumed) showAlert("warning", `Still pending at ${place}`, "The fight was not played to an end.");
  if (encounterResolved?.result) {
    const { result, threat } = encounterResolved;
    showAlert(result.passed ? "good" : "bad", `Resolved at ${place}`, describeResult(result, threat));
  }
  if (raidCompleted) {
    const { loot, rescued } = raidCompleted;
    const detail = `It brought ${describeLoot(loot)}${rescued.length ? `, and freed ${names(rescued)}` : ""}.`;
    const aborted = raid.encounter?.result?.aborted;
    showAlert(
      aborted ? "bad" : "good",
      aborted ? `The raid on ${place} is over` : `Home from ${place}`,
      detail,
    );
  }
}
