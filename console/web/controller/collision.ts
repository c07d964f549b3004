// The body against triangles. It is an upright cylinder that begins a step's height above the feet, on a cone
// that tapers down to them. Walls push the cylinder sideways, and floors lift the cone. The order of every
// sum and product here is part of the specification.
import type { Box, Point, Surroundings, Triangle } from "./types";

/** Corners are whole numbers, so none lies on a plane that is this far from a whole number. */
const HALF = 0.5;

export interface Body {
  radius: number;
  height: number;
  stepHeight: number;
  maxSlope: number;
}

/** A point of a triangle, seen from above, and the square of its distance from the body's axis. */
export interface Nearest {
  x: number;
  z: number;
  squared: number;
}

export interface Floor {
  /** At which the feet would rest. */
  height?: number;
  /** Some floor is straight below them, within a step. */
  underfoot: boolean;
}

type Polygon = readonly Point[];

/** Halves go up. */
export function rounded(value: number): number {
  return Math.floor(value + 0.5);
}

function after(polygon: Polygon, i: number): Point {
  return polygon[(i + 1) % polygon.length] as Point;
}

/** The part that is above a height, if `side` is 1, or below it, if -1. */
function cut(polygon: Polygon, height: number, side: number): Polygon {
  const kept: Point[] = [];
  polygon.forEach((a, i) => {
    const b = after(polygon, i);
    const [keepsA, keepsB] = [(a.y - height) * side > 0, (b.y - height) * side > 0];
    if (keepsA) kept.push(a);
    if (keepsA === keepsB) return;
    const share = (height - a.y) / (b.y - a.y);
    kept.push({ x: a.x + (b.x - a.x) * share, y: height, z: a.z + (b.z - a.z) * share });
  });
  return kept;
}

/** Ties go by place, so that the order of triangles does not matter. */
function isNearer(a: Nearest, b: Nearest): boolean {
  if (a.squared !== b.squared) return a.squared < b.squared;
  return a.x !== b.x ? a.x < b.x : a.z < b.z;
}

/** By counting the edges on one side, which also holds for a wall, whose outline is a line. */
function surrounds(polygon: Polygon, x: number, z: number): boolean {
  let inside = false;
  polygon.forEach((a, i) => {
    const b = after(polygon, i);
    if (a.z > z !== b.z > z && x < a.x + ((b.x - a.x) * (z - a.z)) / (b.z - a.z)) inside = !inside;
  });
  return inside;
}

function nearestOn(polygon: Polygon, x: number, z: number): Nearest {
  if (surrounds(polygon, x, z)) return { x, z, squared: 0 };
  let nearest: Nearest = { x: 0, z: 0, squared: Infinity };
  polygon.forEach((a, i) => {
    const b = after(polygon, i);
    const [alongX, alongZ] = [b.x - a.x, b.z - a.z];
    const length = alongX * alongX + alongZ * alongZ;
    const share =
      length === 0 ? 0 : Math.min(Math.max(((x - a.x) * alongX + (z - a.z) * alongZ) / length, 0), 1);
    const point = { x: a.x + alongX * share, z: a.z + alongZ * share, squared: 0 };
    point.squared = (x - point.x) * (x - point.x) + (z - point.z) * (z - point.z);
    if (isNearer(point, nearest)) nearest = point;
  });
  return nearest;
}

/** False if it plainly is not within `radius` of the axis, between two heights. */
function mayTouch([a, b, c]: Triangle, axis: Point, radius: number, low: number, high: number): boolean {
  const spans = (along: keyof Point, from: number, to: number): boolean =>
    Math.max(a[along], b[along], c[along]) >= from && Math.min(a[along], b[along], c[along]) <= to;
  return (
    spans("y", low, high) &&
    spans("x", axis.x - radius, axis.x + radius) &&
    spans("z", axis.z - radius, axis.z + radius)
  );
}

/** The corners of its base, in turn. Rounding them hides the differences between maths libraries. */
function baseOf({ baseCm, sizeCm, yaw }: Box): Polygon {
  const angle = (yaw * Math.PI) / 512;
  const [cosine, sine] = [rounded(10_000 * Math.cos(angle)), rounded(10_000 * Math.sin(angle))];
  const corner = (x: number, z: number): Point => ({
    x: 10 * baseCm.x + rounded((x * cosine + z * sine) / 10_000),
    y: 10 * baseCm.y,
    z: 10 * baseCm.z + rounded((z * cosine - x * sine) / 10_000),
  });
  const [x, z] = [5 * sizeCm.x, 5 * sizeCm.z];
  return [corner(-x, -z), corner(x, -z), corner(x, z), corner(-x, z)];
}

function facesOf(box: Box): Triangle[] {
  const base = baseOf(box);
  const top = base.map((corner) => ({ ...corner, y: corner.y + 10 * box.sizeCm.y }));
  const sides = base.map((corner, i) => [corner, after(base, i), after(top, i), top[i]]);
  return ([base, top, ...sides] as [Point, Point, Point, Point][]).flatMap(([a, b, c, d]): Triangle[] => [
    [a, b, c],
    [a, c, d],
  ]);
}

/** How far the box is from the cylinder's axis, squared. Infinite if it is wholly above or below. */
export function squaredDistanceTo(box: Box, body: Body, feet: Point): number {
  const bottom = 10 * box.baseCm.y;
  if (bottom >= feet.y + body.height || bottom + 10 * box.sizeCm.y <= feet.y + body.stepHeight)
    return Infinity;
  return nearestOn(baseOf(box), feet.x, feet.z).squared;
}

function normalOf([a, b, c]: Triangle): Point {
  const u = { x: b.x - a.x, y: b.y - a.y, z: b.z - a.z };
  const v = { x: c.x - a.x, y: c.y - a.y, z: c.z - a.z };
  return { x: u.y * v.z - u.z * v.y, y: u.z * v.x - u.x * v.z, z: u.x * v.y - u.y * v.x };
}

/** What a body can touch in one stride from a place. */
export class Nearby {
  private readonly triangles: Triangle[];

  constructor(
    private readonly body: Body,
    { mesh, boxes }: Surroundings,
    from: Point,
  ) {
    const reach = 2 * body.radius;
    const rise = Math.max(body.stepHeight, body.radius) + 1;
    const isInTheWay = (box: Box): boolean => {
      const extent = reach + 5 * (box.sizeCm.x + box.sizeCm.z);
      if (Math.abs(10 * box.baseCm.x - from.x) > extent || Math.abs(10 * box.baseCm.z - from.z) > extent)
        return false;
      // Someone on whom a box has landed can walk out of it.
      return squaredDistanceTo(box, body, from) >= (body.radius * body.radius) / 4;
    };
    this.triangles = mesh
      .trianglesIn(
        { x: from.x - reach, y: from.y - rise, z: from.z - reach },
        { x: from.x + reach, y: from.y + body.height + rise, z: from.z + reach },
      )
      .concat(boxes.filter(isInTheWay).flatMap(facesOf));
  }

  /** The nearest point of anything that reaches into the cylinder. */
  wallAt(feet: Point): Nearest | undefined {
    const { radius, height, stepHeight } = this.body;
    const [low, high] = [feet.y + stepHeight + HALF, feet.y + height - HALF];
    let wall: Nearest | undefined;
    for (const triangle of this.triangles) {
      if (!mayTouch(triangle, feet, radius, low, high)) continue;
      const point = nearestOn(cut(cut(triangle, low, 1), high, -1), feet.x, feet.z);
      if (point.squared < radius * radius && (!wall || isNearer(point, wall))) wall = point;
    }
    return wall;
  }

  floorAt(feet: Point): Floor {
    const { radius, stepHeight, maxSlope } = this.body;
    const [highest, lowest] = [feet.y + stepHeight + HALF, feet.y - stepHeight - HALF];
    const floor: Floor = { underfoot: false };
    for (const triangle of this.triangles) {
      if (!mayTouch(triangle, feet, radius, -Infinity, highest)) continue;
      const normal = normalOf(triangle);
      const allowed = (normal.y * maxSlope) / 1000;
      if (normal.y === 0 || normal.x * normal.x + normal.z * normal.z > allowed * allowed) continue;

      const point = nearestOn(triangle, feet.x, feet.z);
      if (point.squared >= radius * radius) continue;
      const [a] = triangle;
      const height = a.y - (normal.x * (point.x - a.x) + normal.z * (point.z - a.z)) / normal.y;
      if (height > highest) continue;
      const rest = rounded(height - (Math.sqrt(point.squared) * stepHeight) / radius);
      floor.height = Math.max(floor.height ?? rest, rest);
      floor.underfoot ||= point.squared < 1 && height > lowest;
    }
    return floor;
  }
}
