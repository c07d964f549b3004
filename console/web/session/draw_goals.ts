import type { RunState_Goal, Vector3 } from "generated/api";
import { COLOUR } from "../map/palette";
import type { Named, Surface } from "../map/surface";
import { shortened } from "../ui/words";
import type { Snapshot } from "./frames";
import type { Cutaway } from "./heights";

const LEAST_RADIUS_M = 0.6;
const MAX_GOAL_LETTERS = 40;

export interface GoalPlace extends Pick<RunState_Goal, "text" | "radius"> {
  at: Vector3;
}

export function goalPlaces({ run }: Snapshot): GoalPlace[] {
  return run.goals.flatMap(({ position, radius, text }) =>
    position ? [{ at: position, radius: Math.max(radius, LEAST_RADIUS_M), text }] : [],
  );
}

export function drawGoals(surface: Surface, snapshot: Snapshot, cutaway: Cutaway): void {
  for (const { at, radius } of goalPlaces(snapshot)) {
    surface.faded(cutaway.opacity(at), () => {
      surface.faded(0.1, () => surface.disc(at, radius, COLOUR.amber));
      surface.ring(at, radius, { colour: COLOUR.amber, px: 2, dash: [6, 6] });
    });
  }
}

/** Each is at the edge of its place, which leaves the middle to those who stand there. */
export function goalLabels(snapshot: Snapshot, cutaway: Cutaway): Named[] {
  return goalPlaces(snapshot).map(({ at, radius, text }) => ({
    ...{ at: { x: at.x, z: at.z + radius }, radius: 0, colour: COLOUR.amber },
    text: [shortened(text, MAX_GOAL_LETTERS), cutaway.height(at)].filter(Boolean).join(" · "),
  }));
}
