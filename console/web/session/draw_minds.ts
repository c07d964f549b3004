// What only an operator sees: where enemies mean to go, and for how long they will hold.
import type { SessionStatus } from "generated/api";
import { TICKS_PER_SECOND } from "generated/constants";
import { segments } from "../map/geometry";
import { COLOUR } from "../map/palette";
import type { Surface } from "../map/surface";
import type { Snapshot } from "./frames";
import type { Cutaway } from "./heights";

export function drawPaths(
  surface: Surface,
  { entities }: Snapshot,
  { enemies }: SessionStatus,
  cutaway: Cutaway,
): void {
  for (const { id, path, destination } of enemies) {
    const enemy = entities.get(id);
    if (!enemy) continue;
    const colour = `${COLOUR[enemy.intent]}aa`;
    for (const [from, to] of segments([enemy, ...path])) {
      const opacity = Math.max(cutaway.opacity(from), cutaway.opacity(to));
      surface.faded(opacity, () => surface.line([from, to], { colour, dash: [4, 5] }));
    }
    if (destination)
      surface.faded(cutaway.opacity(destination), () =>
        surface.ring(destination, surface.metres(3.5), { colour }),
      );
  }
}

export function drawObjectives(
  surface: Surface,
  { entities }: Snapshot,
  { catalog, squads }: SessionStatus,
  cutaway: Cutaway,
): void {
  for (const { position } of catalog) {
    if (cutaway.opacity(position) === 1) surface.disc(position, surface.metres(2), `${COLOUR.objective}55`);
  }
  for (const { objective, leader, pack } of squads) {
    const from = entities.get(leader);
    if (!objective || !from) continue;
    surface.line([from, objective.position], { colour: `${COLOUR.objective}66`, px: 1, dash: [1, 5] });
    surface.ring(objective.position, surface.metres(9), { colour: COLOUR.objective, px: 2 });
    const height = cutaway.opacity(objective.position) < 1 ? ` ${cutaway.height(objective.position)}` : "";
    surface.label(objective.position, 20, `pack ${pack}: ${objective.kind}${height}`, COLOUR.objective);
  }
}

export function drawGraceTimers(surface: Surface, { entities }: Snapshot, { enemies }: SessionStatus): void {
  for (const { id, graceLeftTicks } of enemies) {
    const enemy = entities.get(id);
    const seconds = graceLeftTicks / TICKS_PER_SECOND;
    if (enemy && seconds > 0) surface.label(enemy, -24, `${seconds.toFixed(1)} s`, COLOUR.amber);
  }
}
