import type { Vector3, Welcome } from "generated/api";
import { cheapest, cross, distance, minus, type Point } from "../map/geometry";
import type { Entity } from "../session/frames";

const IN_LINE_M = 1;

/** A view from above cannot aim up or down, so the pitch is that of the enemy in line nearest the pointer. */
export function aimAt(pointer: Point, from: Vector3, enemies: Entity[], cast: Welcome): Vector3 {
  const flat = minus(pointer, from);
  const length = distance(pointer, from);
  const isInLine = (enemy: Entity): boolean => {
    const to = minus(enemy, from);
    return to.x * flat.x + to.z * flat.z > 0 && Math.abs(cross(flat, to)) < IN_LINE_M * length;
  };
  const enemy = cheapest(enemies.filter(isInLine), (each) => distance(each, pointer));
  if (!enemy) return { ...flat, y: 0 };
  const rise = enemy.y + (cast.enemyTypes[enemy.type]?.height ?? 0) / 2 - (from.y + cast.playerEyeHeight);
  return { ...flat, y: (rise * length) / distance(enemy, from) };
}
