import type { StageLayout } from "generated/api";
import { getStage } from "../api/console";
import { LevelMap } from "../map/level_map";
import { showError } from "../ui/alerts";

export interface Stage extends StageLayout {
  map: LevelMap;
}

export function stageFrom(layout: StageLayout): Stage {
  return { ...layout, map: new LevelMap(layout.scenery) };
}

/** The stages of a running session, each fetched when it is first wanted. */
export class Stages {
  private readonly known = new Map<number, Stage | undefined>();

  constructor(private readonly ticket: string) {}

  get(index: number): Stage | undefined {
    if (!this.known.has(index)) {
      this.known.set(index, undefined);
      getStage({ ticket: this.ticket, index }).then(
        (layout) => this.known.set(index, stageFrom(layout)),
        showError,
      );
    }
    return this.known.get(index);
  }
}
