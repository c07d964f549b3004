import type { RecordedLevel_Link, Scenery, Scenery_Storey, Vector3 } from "generated/api";
import { Backdrop } from "./backdrop";
import { cheapest, cornersOf, distance, holds, nearestOnSegment, type Point, sides } from "./geometry";
import { paintStorey, type Shape, shapeFrom } from "./storey_painter";
import type { Surface } from "./surface";
import { Tiles } from "./tiles";

/** Floor that varies in height by less than this is flat. */
const FLAT_M = 0.4;

/** A level from above, one storey at a time. */
export class LevelMap {
  readonly min: Vector3;
  readonly max: Vector3;
  /** Lowest first. An older recording has none, and is drawn with its roofs on. */
  readonly storeys: Scenery_Storey[];
  readonly links: RecordedLevel_Link[];
  private readonly tops: Shape[];
  private readonly floor: Shape[];
  /** Of all the floor, if it has only one. */
  private readonly flatHeight: number | undefined;
  private readonly roofed: Backdrop | undefined;
  private readonly tiles = new Tiles();

  constructor(scenery: Scenery) {
    [this.min, this.max] = cornersOf(scenery.extent) as [Vector3, Vector3];
    [this.storeys, this.links] = [scenery.storeys, scenery.links];
    this.tops = scenery.tops.map(cornersOf).map(shapeFrom);
    this.floor = scenery.floor.map(cornersOf).map(shapeFrom);
    const height = this.floor[0]?.middleY ?? 0;
    this.flatHeight = this.floor.every(({ middleY }) => Math.abs(middleY - height) < FLAT_M)
      ? height
      : undefined;
    this.roofed = this.storeys.length === 0 ? new Backdrop(scenery) : undefined;
  }

  /** The index of the storey that feet at this height are on. */
  storeyAt(y: number): number {
    const index = this.storeys.findIndex(({ top }) => y < top);
    return index < 0 ? Math.max(0, this.storeys.length - 1) : index;
  }

  /** On a flat level, a height is news only for what is off the floor. */
  isWorthTelling(y: number): boolean {
    return this.flatHeight === undefined || Math.abs(y - this.flatHeight) > FLAT_M;
  }

  /** A point's height: that of the storey's floor there or nearest to it. */
  onFloor(at: Point, storey: number): Vector3 {
    const away = ({ corners, middleY }: Shape): number => {
      if (this.storeyAt(middleY) !== storey) return Infinity;
      if (holds(corners, at)) return 0;
      return Math.min(...sides(corners).map(([a, b]) => distance(nearestOnSegment(a, b, at), at)));
    };
    return { x: at.x, y: cheapest(this.floor, away)?.middleY ?? 0, z: at.z };
  }

  draw(surface: Surface, storey: number): void {
    const { tops, floor, storeys, roofed } = this;
    this.tiles.draw(surface, String(storey), (context, min, max, metresPerPx) =>
      roofed
        ? roofed.draw({ context })
        : paintStorey({ context, min, max, metresPerPx }, { tops, floor, storeys }, storey),
    );
  }
}
