import type { Loadout, Mission, RunResult } from "generated/api";
import { listMissions } from "../api/session";
import { describeError } from "../ui/alerts";

/** The game's missions and loadouts, as they were last read. */
class Catalog {
  missions: Mission[] = [];
  loadouts: Loadout[] = [];
  /** Why there are none. */
  trouble = "";
  /** Rises with every answer. */
  revision = 0;
  private reading = false;

  /** No event tells that content was reloaded, so a view reads them again when it is shown. */
  read(): void {
    if (this.reading) return;
    this.reading = true;
    void listMissions({})
      .then(
        ({ missions, loadouts }) => ([this.missions, this.loadouts, this.trouble] = [missions, loadouts, ""]),
        (error) => (this.trouble = describeError(error)),
      )
      .finally(() => ([this.reading, this.revision] = [false, this.revision + 1]));
  }

  /** What a session or a run is of. A mission that the game has lost goes by its id. */
  titleOf({ missionId, difficulty, raidId }: Pick<RunResult, "missionId" | "difficulty" | "raidId">): string {
    if (!missionId) return raidId ? "An encounter" : "A custom setup";
    const mission = this.missions.find((one) => one.missionId === missionId);
    if (!mission) return missionId;
    const option = mission.difficulties.find((one) => one.difficulty === difficulty);
    return mission.difficulties.length > 1 ? `${mission.name} (${option?.name ?? difficulty})` : mission.name;
  }

  /** A mission's own, if it has any. */
  loadoutsOf(missionId: string | undefined): Loadout[] {
    const own = this.missions.find((one) => one.missionId === missionId)?.loadouts;
    return own?.length ? own : this.loadouts;
  }

  loadoutName(loadoutId: string, missionId?: string): string {
    return this.loadoutsOf(missionId).find((one) => one.loadoutId === loadoutId)?.name ?? loadoutId;
  }
}

export const catalog = new Catalog();
