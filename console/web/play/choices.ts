// What is chosen in the lobby. A choice is kept as it was made, and read against what the game has now.
import type { Loadout, Mission, Mission_DifficultyOption } from "generated/api";
import type { Hideout } from "../city/hideout";
import { clamp } from "../map/geometry";
import { catalog } from "../session/catalog";

const USUAL_SEATS = 4;

export interface EncounterOffer {
  hideoutId: string;
  raidId: string;
  title: string;
}

export interface Choices {
  /** Without one, a mission is played. */
  offer?: EncounterOffer;
  missionId?: string;
  difficulty?: string;
  loadoutId?: string;
  name?: string;
  bots: number;
  laggy: boolean;
}

export const USUAL_CHOICES: Choices = { bots: 2, laggy: false };

export function chosenMission({ offer, missionId }: Choices): Mission | undefined {
  if (offer) return undefined;
  return catalog.missions.find((one) => one.missionId === missionId) ?? catalog.missions[0];
}

export function chosenDifficulty(choices: Choices): Mission_DifficultyOption | undefined {
  const mission = chosenMission(choices);
  const named = (id?: string) => mission?.difficulties.find(({ difficulty }) => difficulty === id);
  return named(choices.difficulty) ?? named(mission?.defaultDifficulty);
}

export function mayUse({ locked, loadoutId }: Loadout, { holdings }: Hideout): boolean {
  return !locked || holdings.loadoutIds.includes(loadoutId);
}

/** Among those of a mission, or with none, among the game's. */
export function chosenLoadout(choices: Choices, hideout: Hideout, missionId?: string): Loadout | undefined {
  const loadouts = catalog.loadoutsOf(missionId);
  return loadouts.find((one) => one.loadoutId === choices.loadoutId && mayUse(one, hideout)) ?? loadouts[0];
}

/** The fewest and the most bots with which one person can play. */
export function botRange(choices: Choices): [number, number] {
  const mission = chosenMission(choices);
  return [(mission?.minPlayers ?? 1) - 1, (mission?.maxPlayers ?? USUAL_SEATS) - 1];
}

export function chosenBots(choices: Choices): number {
  return clamp(choices.bots, ...botRange(choices));
}
