// What follows from a raid as the server tells it.
import type { Encounter, EncounterResult, LootStack, Raccoon, Raid, Stat, Threat, Wave } from "../api/raid";
import { lastWord, spaced } from "../ui/words";
import type { RaidClock } from "./raid_clock";

export type Outcome = "passed" | "killed" | "captured";

export function pendingEncounter(raid: Raid): Encounter | undefined {
  return raid.phase === "RAID_PHASE_ENCOUNTER_PENDING" ? raid.encounter : undefined;
}

export function fateOf(threat: Threat): Outcome {
  return threat.fate === "RACCOON_STATUS_DEAD" ? "killed" : "captured";
}

export function outcomeOf({ result, threat }: Encounter): Outcome | undefined {
  return result && (result.passed ? "passed" : fateOf(threat));
}

export function describeResult(result: EncounterResult, threat: Threat): string {
  if (result.passed) return `${threat.name}: passed. Nobody was hurt.`;
  const lost = `${threat.name}: ${names(result.casualties)} ${fateOf(threat)}.`;
  return result.aborted ? `${lost} None of the crew is left.` : lost;
}

export function names(raccoons: Raccoon[]): string {
  return raccoons.map(({ name }) => name).join(", ");
}

export function describeLoot(loot: LootStack[]): string {
  return loot.map(({ amount, item }) => `${amount} ${spaced(item)}`).join(", ") || "no loot";
}

export function total(raccoons: Raccoon[], stat: Stat): number {
  return raccoons.reduce((sum, { stats }) => sum + stats[stat], 0);
}

/** The higher of a threat's two stats, summed over some raccoons. */
export function bestSum(raccoons: Raccoon[], threat: Threat): number {
  return Math.max(...threat.stats.map((stat) => total(raccoons, lastWord(stat) as Stat)));
}

export function wavesIn(raid: Raid, state: Wave["state"]): Wave[] {
  return raid.waves.filter((wave) => wave.state === state);
}

export function onSite(raid: Raid): Raccoon[] {
  return [...raid.crew, ...wavesIn(raid, "WAVE_STATE_ON_SITE").flatMap(({ raccoons }) => raccoons)];
}

/** Raccoons that walk together. */
export interface Group {
  key: string;
  kind: "crew" | "backup";
  size: number;
  /** How far out along the route, from 0 to 1. */
  share: number;
}

function crewShare(raid: Raid, clock: RaidClock): number {
  if (raid.phase === "RAID_PHASE_RETURNING") return 1 - clock.share(raid.leavesAtMs, raid.completesAtMs);
  return clock.share(raid.dispatchedAtMs, raid.arrivesAtMs);
}

function waveShare(wave: Wave, clock: RaidClock): number {
  if (wave.state !== "WAVE_STATE_HOMEBOUND") return clock.share(wave.sentAtMs, wave.arrivesAtMs);
  return (Number(wave.homeAtMs) - clock.now()) / (Number(wave.arrivesAtMs) - Number(wave.sentAtMs));
}

export function groupsOf(raid: Raid, clock: RaidClock): Group[] {
  const alive = (raccoons: Raccoon[]): number =>
    raccoons.filter((one) => one.status === "RACCOON_STATUS_RAIDING").length;
  const crew: Group = {
    key: raid.raidId,
    kind: "crew",
    size: alive(raid.crew),
    share: crewShare(raid, clock),
  };
  const waves = raid.waves.map((wave, i): Group => {
    const size = wave.state === "WAVE_STATE_DONE" ? 0 : alive(wave.raccoons);
    return { key: `${raid.raidId}/${i}`, kind: "backup", size, share: waveShare(wave, clock) };
  });
  return [crew, ...waves].filter(({ size }) => size > 0);
}
