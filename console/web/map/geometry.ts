import type { Scenery_Polygon, Vector3 } from "generated/api";

/** On the ground, in metres. X runs to the right of the screen and Z down it. */
export interface Point {
  x: number;
  z: number;
}

export function clamp(value: number, min: number, max: number): number {
  return Math.min(Math.max(value, min), max);
}

export function minus(a: Point, b: Point): Point {
  return { x: a.x - b.x, z: a.z - b.z };
}

export function moved(from: Point, by: Point, times = 1): Point {
  return { x: from.x + by.x * times, z: from.z + by.z * times };
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.z - b.z);
}

export function between(a: Point, b: Point, share: number): Point {
  return moved(a, minus(b, a), share);
}

export function cross(a: Point, b: Point): number {
  return a.x * b.z - a.z * b.x;
}

/** Yaw 0 faces +Z, and a quarter turn faces +X. */
export function heading(yaw: number): Point {
  return { x: Math.sin(yaw), z: Math.cos(yaw) };
}

export function nearestOnSegment(a: Point, b: Point, to: Point): Point {
  const side = minus(b, a);
  const along = (to.x - a.x) * side.x + (to.z - a.z) * side.z;
  return between(a, b, clamp(along / (side.x ** 2 + side.z ** 2 || 1), 0, 1));
}

/** The item with the least cost, if any has a finite one. */
export function cheapest<T>(items: Iterable<T>, cost: (item: T) => number): T | undefined {
  let best: T | undefined;
  let lowest = Infinity;
  for (const item of items) {
    const its = cost(item);
    if (its < lowest) [best, lowest] = [item, its];
  }
  return best;
}

/** The segments of an open line. */
export function segments<T>(points: readonly T[]): [T, T][] {
  return points.slice(1).map((point, i) => [points[i] as T, point]);
}

/** The sides of a closed outline. */
export function sides<T>(corners: readonly T[]): [T, T][] {
  return segments([...corners, ...corners.slice(0, 1)]);
}

/** Whether a point is inside a convex outline. */
export function holds(corners: readonly Point[], at: Point): boolean {
  const turns = sides(corners).map(([a, b]) => cross(minus(b, a), minus(at, a)));
  return turns.every((turn) => turn >= 0) || turns.every((turn) => turn <= 0);
}

export function boundsOf(corners: readonly Vector3[]): { min: Vector3; max: Vector3 } {
  const extreme = (pick: (...values: number[]) => number): Vector3 => ({
    x: pick(...corners.map(({ x }) => x)),
    y: pick(...corners.map(({ y }) => y)),
    z: pick(...corners.map(({ z }) => z)),
  });
  return { min: extreme(Math.min), max: extreme(Math.max) };
}

/** The point a share of the way along a route. */
export function along(route: readonly Point[], share: number): Point {
  const legs = segments(route);
  let left = clamp(share, 0, 1) * legs.reduce((sum, [a, b]) => sum + distance(a, b), 0);
  for (const [a, b] of legs) {
    if (left < distance(a, b)) return between(a, b, left / distance(a, b));
    left -= distance(a, b);
  }
  return route[route.length - 1] ?? { x: 0, z: 0 };
}

export function cornersOf({ corners }: Scenery_Polygon): Vector3[] {
  return Array.from({ length: corners.length / 3 }, (_, i) => {
    const [x = 0, y = 0, z = 0] = corners.slice(3 * i, 3 * i + 3);
    return { x, y, z };
  });
}
