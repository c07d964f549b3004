// What follows from a raid as the server tells it.
import type {
  BackupWave,
  EncounterResult,
  LootStack,
  Raccoon,
  Raid,
  RaidEncounter,
  RaidHaul,
  Threat,
} from "generated/api";
import type { Stat } from "../api/raid";
import { cheapest } from "../map/geometry";
import { lastWord, spaced } from "../ui/words";
import type { RaidClock } from "./raid_clock";

export type Outcome = "passed" | "killed" | "captured";

export function pendingEncounter(raid: Raid): RaidEncounter | undefined {
  return raid.phase === "RAID_PHASE_ENCOUNTER_PENDING" ? raid.encounter : undefined;
}

/** One that is pending and not being played, so that its window runs. */
export function openEncounter(raid: Raid): RaidEncounter | undefined {
  return raid.encounter?.live ? undefined : pendingEncounter(raid);
}

/** An encounter, if one was rolled, opens at half the looting. */
export function halfwayMs(raid: Raid): number {
  return (Number(raid.arrivesAtMs) + Number(raid.leavesAtMs)) / 2;
}

/** Names a raid, even beside another on the same target. */
export function crewAt({ crew, destination }: Raid): string {
  return `${crew[0]?.name}'s crew at ${destination.name}`;
}

export function fateOf(threat: Threat): Outcome {
  return threat.fate === "RACCOON_STATUS_DEAD" ? "killed" : "captured";
}

export function outcomeOf({ result, threat }: RaidEncounter): Outcome | undefined {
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

/** A sentence to append, or nothing. */
export function describeOverflow(overflow: LootStack[]): string {
  return overflow.length > 0 ? ` No room for ${describeLoot(overflow)}: claim that in the Store.` : "";
}

export function describeHaul({ loot, overflow, rescued, endedByRepair }: RaidHaul): string {
  if (endedByRepair) return "Its record was damaged, so a repair sent the crew home.";
  const freed = rescued.length ? `, and freed ${names(rescued)}` : "";
  return `Brought ${describeLoot(loot)}${freed}.${describeOverflow(overflow)}`;
}

export function total(raccoons: Raccoon[], stat: Stat): number {
  return raccoons.reduce((sum, { stats }) => sum + stats[stat], 0);
}

/** The higher of a threat's two stats, summed over some raccoons. */
export function bestSum(raccoons: Raccoon[], threat: Threat): number {
  return Math.max(...threat.stats.map((stat) => total(raccoons, lastWord(stat) as Stat)));
}

export function passes(raccoons: Raccoon[], threat: Threat): boolean {
  return bestSum(raccoons, threat) >= threat.threshold;
}

export function wavesIn(raid: Raid, state: BackupWave["state"]): BackupWave[] {
  return raid.waves.filter((wave) => wave.state === state);
}

export function onSite(raid: Raid): Raccoon[] {
  return [...raid.crew, ...wavesIn(raid, "WAVE_STATE_ON_SITE").flatMap(({ raccoons }) => raccoons)];
}

export function isLate(wave: BackupWave, { closesAtMs }: RaidEncounter): boolean {
  return Number(wave.arrivesAtMs) > Number(closesAtMs);
}

/** Those on site at `byMs`, with no more backup than has been sent. By default, when the window closes. */
export function expectedOnSite(raid: Raid, { closesAtMs }: RaidEncounter, byMs = closesAtMs): Raccoon[] {
  const arrived = wavesIn(raid, "WAVE_STATE_OUTBOUND").filter(
    (wave) => Number(wave.arrivesAtMs) <= Number(byMs),
  );
  return [...onSite(raid), ...arrived.flatMap(({ raccoons }) => raccoons)];
}

/** The first wave on the road with which the check passes, if one is in time. */
export function savingWave(raid: Raid, encounter: RaidEncounter): BackupWave | undefined {
  const saves = (wave: BackupWave): boolean =>
    !isLate(wave, encounter) && passes(expectedOnSite(raid, encounter, wave.arrivesAtMs), encounter.threat);
  return cheapest(wavesIn(raid, "WAVE_STATE_OUTBOUND").filter(saves), (wave) => Number(wave.arrivesAtMs));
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

/** On the raid clock. A group walks at its mean Speed. */
export function walkMs(raccoons: Raccoon[], distanceM: number, speedScale: number): number {
  return (1000 * distanceM * raccoons.length) / (total(raccoons, "speed") * speedScale);
}

function waveShare(
  { encounter, destination }: Raid,
  wave: BackupWave,
  clock: RaidClock,
  speedScale: number,
): number {
  const wholeMs = walkMs(wave.raccoons, destination.distanceM, speedScale);
  if (wave.state === "WAVE_STATE_HOMEBOUND") return (Number(wave.homeAtMs) - clock.now()) / wholeMs;
  // Backup stands still while the encounter is played, and its times count from the end of the lease.
  const nowMs = Number(encounter?.live?.leaseEndsAtMs ?? clock.now());
  return 1 - (Number(wave.arrivesAtMs) - nowMs) / wholeMs;
}

export function groupsOf(raid: Raid, clock: RaidClock, speedScale: number): Group[] {
  const alive = (raccoons: Raccoon[]): number =>
    raccoons.filter((one) => one.status === "RACCOON_STATUS_RAIDING").length;
  const crew: Group = {
    key: raid.raidId,
    kind: "crew",
    size: alive(raid.crew),
    share: crewShare(raid, clock),
  };
  const arrived = wavesIn(raid, "WAVE_STATE_ON_SITE").flatMap(({ raccoons }) => raccoons);
  const waiting: Group = { key: `${raid.raidId}/on site`, kind: "backup", size: alive(arrived), share: 1 };
  const walking = raid.waves.map((wave, i): Group => {
    const walks = wave.state === "WAVE_STATE_OUTBOUND" || wave.state === "WAVE_STATE_HOMEBOUND";
    const size = walks ? alive(wave.raccoons) : 0;
    return {
      key: `${raid.raidId}/${i}`,
      kind: "backup",
      size,
      share: waveShare(raid, wave, clock, speedScale),
    };
  });
  return [crew, waiting, ...walking].filter(({ size }) => size > 0);
}
