import type { Vector3 } from "generated/api";
import { cheapest, cross, distance, minus, type Point } from "../map/geometry";
import { type Entity, ofKind, type Snapshot } from "../session/frames";
import type { Stage } from "../session/stages";

const IN_LINE_M = 1;
// An enemy that may be behind a wall, or behind a floor, counts as this much further from the pointer.
const UNSEEN_M = 2;
const OTHER_STOREY_M = 100;

/**
 * A view from above cannot aim up or down, so the pitch is that of the enemy in line nearest the pointer.
 * One on another storey comes last, unless it sees the player or is pointed at.
 */
export function aimAt(
  pointer: Point,
  self: Entity,
  eyeHeight: number,
  seen: Snapshot,
  stage: Stage,
): Vector3 {
  const flat = minus(pointer, self);
  const length = distance(pointer, self);
  const cost = (enemy: Entity): number => {
    const [to, away] = [minus(enemy, self), distance(enemy, pointer)];
    const isInLine = to.x * flat.x + to.z * flat.z > 0 && Math.abs(cross(flat, to)) < IN_LINE_M * length;
    if (!isInLine && away > IN_LINE_M) return Infinity;
    if (enemy.contacts & (1 << (self.id - 1))) return away;
    const isNear = stage.map.storeyAt(enemy.y) === stage.map.storeyAt(self.y) || away <= IN_LINE_M;
    return away + (isNear ? UNSEEN_M : OTHER_STOREY_M);
  };
  const enemy = cheapest(ofKind(seen, "enemy"), cost);
  if (!enemy) return { ...flat, y: 0 };
  const rise = enemy.y + (stage.cast.enemyTypes[enemy.type]?.height ?? 0) / 2 - (self.y + eyeHeight);
  // For one that is nearly straight above or below, the pointer's direction says little.
  if (distance(enemy, self) <= IN_LINE_M && distance(enemy, pointer) <= IN_LINE_M)
    return { ...minus(enemy, self), y: rise };
  return { ...flat, y: (rise * length) / (distance(enemy, self) || 1) };
}
