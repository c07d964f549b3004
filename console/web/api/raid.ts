// The part of proto/packraid/v1/raid.proto that the console uses.
import { Call, type Listener, unary } from "./call";

/** JSON carries a 64-bit number as text. */
export type Int64 = string;

export const STATS = ["speed", "stealth", "strength", "cunning", "luck"] as const;
export type Stat = (typeof STATS)[number];

export interface Raccoon {
  raccoonId: string;
  name: string;
  raccoonClass: `RACCOON_CLASS_${"SCOUT" | "HAULER" | "DISTRACTOR"}`;
  stats: Record<Stat, number>;
  status: `RACCOON_STATUS_${"IDLE" | "RAIDING" | "DEAD" | "CAPTURED" | "DISMISSED"}`;
}

export interface LootStack {
  item: string;
  amount: Int64;
}

export interface Threat {
  name: string;
  stats: string[];
  threshold: number;
  fate: Raccoon["status"];
}

export interface Destination {
  targetId: string;
  name: string;
  difficulty: string;
  rescue: boolean;
  distanceM: number;
  route: { x: number; z: number }[];
}

export interface Target {
  targetId: string;
  destination: Destination;
  baseChance: number;
  threats: Threat[];
  lootItems: string[];
}

export interface Wave {
  raccoons: Raccoon[];
  state: `WAVE_STATE_${"OUTBOUND" | "ON_SITE" | "HOMEBOUND" | "DONE"}`;
  arrivesAtMs: Int64;
  homeAtMs: Int64;
}

export interface EncounterResult {
  passed: boolean;
  casualties: Raccoon[];
  aborted: boolean;
}

export interface Encounter {
  threat: Threat;
  openedAtMs: Int64;
  closesAtMs: Int64;
  /** How often it has been taken into a fight. */
  attempts: number;
  /** Set while it is being played. */
  live?: { leaseEndsAtMs: Int64 };
  /** No more backup can be sent. */
  wavesUsedUp: boolean;
  /** It cannot be played again. */
  attemptsUsedUp: boolean;
  result?: EncounterResult;
}

export interface Haul {
  loot: LootStack[];
  rescued: Raccoon[];
  endedByRepair: boolean;
}

export interface Raid {
  raidId: string;
  destination: Destination;
  phase: `RAID_PHASE_${"TRAVELING" | "LOOTING" | "ENCOUNTER_PENDING" | "RETURNING" | "COMPLETE"}`;
  crew: Raccoon[];
  encounterChance: number;
  dispatchedAtMs: Int64;
  arrivesAtMs: Int64;
  leavesAtMs: Int64;
  completesAtMs: Int64;
  encounter?: Encounter;
  waves: Wave[];
  haul?: Haul;
}

export interface RaidEvent {
  cursor: string;
  raid?: Raid;
  rosterChanged?: object;
  backupArrived?: object;
  encounterResolved?: Encounter;
  raidCompleted?: Haul;
}

export interface Holdings {
  raccoons: Raccoon[];
  captured: Raccoon[];
  store?: { stored: LootStack[]; claimable: LootStack[] };
}

export interface ActiveRaids {
  raids: Raid[];
  /** Those whose records are damaged. */
  setAsideRaidIds?: string[];
  nowMs: Int64;
  cursor: string;
}

export interface ClockReading {
  nowMs: Int64;
  timeScale: number;
}

interface Owned {
  hideoutId: string;
}
export interface Change extends Owned {
  requestId: string;
}
export interface PageRequest {
  pageSize: number;
  pageToken: string;
}
type Send = Change & { raccoonIds: string[] };

export const listTargets = unary<object, { targets: Target[]; speedScale: number }>(
  "RaidService/ListTargets",
);
export const getClock = unary<object, ClockReading>("RaidService/GetClock");
export const createHideout = unary<Change, object>("RaidService/CreateHideout");
export const getHideout = unary<Owned, Holdings>("RaidService/GetHideout");
export const getActiveRaids = unary<Owned, ActiveRaids>("RaidService/GetActiveRaids");
export const listHistory = unary<Owned & PageRequest, { raids: Raid[]; nextPageToken: string }>(
  "RaidService/ListRaidHistory",
);
export const listDeparted = unary<Owned & PageRequest, { raccoons: Raccoon[]; nextPageToken: string }>(
  "RaidService/ListDeparted",
);
export const dispatchRaid = unary<Send & { targetId: string }, object>("RaidService/DispatchRaid");
export const dispatchBackup = unary<Send & { raidId: string }, { inTime: boolean }>(
  "RaidService/DispatchBackup",
);
export const resolveEncounter = unary<Change & { raidId: string }, object>("RaidService/ResolveEncounter");

export function watchEvents(
  from: Owned & { cursor: string },
  listener: Listener<RaidEvent>,
): Call<object, RaidEvent> {
  return new Call<object, RaidEvent>("RaidService/WatchEvents", from, listener);
}
