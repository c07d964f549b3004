import type { Scenery, Vector3 } from "generated/api";
import { cornersOf, cross, minus, moved, type Point, sides } from "./geometry";
import type { Surface } from "./surface";

const BAND_M = 0.5;
const SHADOW_PER_M: Point = { x: 0.16, z: 0.22 };

/** Everything at about one height. */
interface Band {
  height: number;
  tops: Path2D;
  shadows: Path2D;
}

/** All outlines are wound the same way, so that where two overlap they do not cancel out. */
export function addOutline(path: Path2D, corners: readonly Point[]): void {
  const area = sides(corners).reduce((sum, [a, b]) => sum + cross(a, b), 0);
  (area < 0 ? [...corners].reverse() : corners).forEach(({ x, z }, i) =>
    i ? path.lineTo(x, z) : path.moveTo(x, z),
  );
  path.closePath();
}

/** A level from above with its roofs on: lighter as it rises, with shadows. */
export class Backdrop {
  readonly min: Vector3;
  readonly max: Vector3;
  private readonly bands: Band[];
  private readonly floor = new Path2D();

  constructor(scenery: Scenery) {
    [this.min, this.max] = cornersOf(scenery.extent) as [Vector3, Vector3];
    const floor = scenery.floor.map(cornersOf);
    for (const corners of floor) addOutline(this.floor, corners);
    const ground = floor.flat().reduce((lowest, { y }) => Math.min(lowest, y), this.max.y);

    const bands = new Map<number, Band>();
    for (const corners of scenery.tops.map(cornersOf)) {
      // Both triangles of a ramp span the same heights, so they fall in one band.
      const heights = corners.map(({ y }) => Math.max(0, y - ground));
      const height = BAND_M * Math.round((Math.min(...heights) + Math.max(...heights)) / 2 / BAND_M);
      const band = bands.get(height) ?? { height, tops: new Path2D(), shadows: new Path2D() };
      bands.set(height, band);
      addOutline(band.tops, corners);
      const shadowOf = (corner: Vector3): Point =>
        moved(corner, SHADOW_PER_M, Math.max(0, corner.y - ground));
      for (const [a, b] of sides(corners)) {
        if (cross(minus(b, a), SHADOW_PER_M) !== 0)
          addOutline(band.shadows, [a, b, shadowOf(b), shadowOf(a)]);
      }
    }
    this.bands = [...bands.values()].sort((a, b) => a.height - b.height);
  }

  draw({ context }: Pick<Surface, "context">): void {
    const highest = Math.max(6, this.bands[this.bands.length - 1]?.height ?? 0);
    for (const { height, tops, shadows } of this.bands) {
      context.fillStyle = "#05081059";
      if (height > 0) context.fill(shadows);
      context.fillStyle = height > 0 ? `hsl(218 22% ${21 + (17 * height) / highest}%)` : "#171e2c";
      context.fill(tops);
    }
    // On top of it all, so that floor shows under a deck or a roof.
    context.fillStyle = "#7fd8c80d";
    context.fill(this.floor);
  }
}
