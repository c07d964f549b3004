// The calls of RaidService that the console makes.
import type { RaccoonStats } from "generated/api";
import { unary } from "./call";

export type Stat = keyof RaccoonStats;
/** In the order in which they are shown. */
export const STATS: readonly Stat[] = ["speed", "stealth", "strength", "cunning", "luck"];

export const listTargets = unary("RaidService/ListTargets");
export const getClock = unary("RaidService/GetClock");
export const createHideout = unary("RaidService/CreateHideout");
export const getHideout = unary("RaidService/GetHideout");
export const getActiveRaids = unary("RaidService/GetActiveRaids");
export const listHistory = unary("RaidService/ListRaidHistory");
export const listDeparted = unary("RaidService/ListDeparted");
export const dispatchRaid = unary("RaidService/DispatchRaid");
export const dispatchBackup = unary("RaidService/DispatchBackup");
export const resolveEncounter = unary("RaidService/ResolveEncounter");
export const listRuns = unary("RaidService/ListRunHistory");
export const claimLoot = unary("RaidService/ClaimLoot");
export const takeLoot = unary("RaidService/TakeLoot");
export const listOffers = unary("RaidService/ListOffers");
export const purchase = unary("RaidService/Purchase");
