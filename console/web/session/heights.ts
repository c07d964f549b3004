// How the picture tells of height, which a view from above does not show.
import type { Vector3 } from "generated/api";
import type { LevelMap } from "../map/level_map";
import { OVERLAP_M } from "../map/storey_painter";
import type { Followed } from "../map/storey_picker";
import { metres } from "../ui/words";
import type { Entity } from "./frames";

const OTHER_STOREY_OPACITY = 0.35;

/** One storey of a map, as it is shown. */
export class Cutaway {
  constructor(
    readonly map: LevelMap,
    readonly storey: number,
  ) {}

  /** What is on another storey is faint. */
  opacity({ y }: Pick<Vector3, "y">): number {
    return this.side(y) === 0 ? 1 : OTHER_STOREY_OPACITY;
  }

  /** "▲ 4.0 m" for what is on a higher storey. Empty for what stands on a flat level. */
  height({ y }: Pick<Vector3, "y">): string {
    const above = this.side(y);
    return this.map.isWorthTelling(y) ? (above > 0 ? "▲ " : above < 0 ? "▼ " : "") + metres(y) : "";
  }

  /** 1 above the storey, -1 below it, and 0 on it. */
  private side(y: number): number {
    const { map, storey } = this;
    return map.storeyAt(y - OVERLAP_M) > storey ? 1 : map.storeyAt(y + OVERLAP_M) < storey ? -1 : 0;
  }
}

/** "4.0 m, storey 2" */
export function describeHeight(map: LevelMap, y: number): string {
  return metres(y) + (map.storeys.length > 1 ? `, storey ${map.storeyAt(y) + 1}` : "");
}

/** How a player or an enemy gets about at the moment. Empty if it stands or walks. */
export function describeMove({ action, stance }: Entity): string {
  if (action === "dropping" || action === "leaping" || action === "climbing") return action;
  if (stance.onLadder) return "on a ladder";
  if (stance.dashing) return "dashing";
  if (stance.airborne) return "in the air";
  return stance.crouched ? "crouched" : stance.sprinting ? "sprinting" : "";
}

export function isInTheAir({ action, stance }: Entity): boolean {
  return action === "dropping" || action === "leaping" || (stance.airborne && !stance.onLadder);
}

export function followed(entity: Entity): Followed {
  return { id: entity.id, y: entity.y, jumping: isInTheAir(entity) };
}
