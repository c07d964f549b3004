import type { Vector3 } from "generated/api";
import {
  boundsOf,
  cheapest,
  cornersOf,
  distance,
  heading,
  holds,
  moved,
  nearestOnSegment,
  type Point,
  sides,
} from "../map/geometry";
import type { Entity } from "../session/frames";
import type { Stage } from "../session/stages";

/** Floor further above or below the feet than this is another storey. */
const STOREY_M = 1.2;
const NEAR_M = 0.5;

interface Piece {
  corners: Vector3[];
  min: Vector3;
  max: Vector3;
}

function isNear({ min, max }: Piece, at: Vector3): boolean {
  const within = (axis: keyof Vector3, slack: number): boolean =>
    at[axis] > min[axis] - slack && at[axis] < max[axis] + slack;
  return within("x", NEAR_M) && within("z", NEAR_M) && within("y", STOREY_M);
}

/** Slides a step along a piece of cover. Someone who is inside may walk out, but no deeper in. */
function keepOut(cover: Entity, radius: number, from: Point, to: Point): Point {
  const faces = [0, 1, 2, 3].map((quarter) => {
    const normal = heading(cover.yaw + (quarter * Math.PI) / 2);
    const reach = (quarter % 2 ? cover.size.x : cover.size.z) / 2 + radius;
    const outside = (at: Point): number => (at.x - cover.x) * normal.x + (at.z - cover.z) * normal.z - reach;
    return { normal, before: outside(from), after: outside(to) };
  });
  const met = cheapest(faces, ({ before }) => -before);
  if (!met || faces.some(({ after }) => after >= 0)) return to;
  return moved(to, met.normal, Math.max(0, Math.min(0, met.before) - met.after));
}

/** Where a player can walk on a stage: a close copy, from above, of movement on the navmesh. */
export class Ground {
  private readonly pieces: Piece[];

  constructor(private readonly stage: Stage) {
    this.pieces = stage.scenery.floor.map(cornersOf).map((corners) => ({ corners, ...boundsOf(corners) }));
  }

  /** One short step, sliding along walls and cover. The height stays as it is. */
  step(from: Vector3, by: Point, cover: Entity[]): Vector3 {
    const inTheWay = cover.filter(({ y }) => Math.abs(y - from.y) < STOREY_M);
    const goal = inTheWay.reduce(
      (to, piece) => keepOut(piece, this.stage.playerRadius, from, to),
      moved(from, by),
    );
    const near = this.pieces.filter((piece) => isNear(piece, from));
    if (near.some((piece) => holds(piece.corners, goal))) return { ...goal, y: from.y };
    const edges = near.flatMap((piece) => sides(piece.corners).map(([a, b]) => nearestOnSegment(a, b, goal)));
    return { ...(cheapest(edges, (at) => distance(at, goal)) ?? goal), y: from.y };
  }
}
