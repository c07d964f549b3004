// Paints one storey as a plan: its floor is light, lower floors are dim, and what the cut passes through is
// hatched and outlined.
import type { Scenery_Storey, Vector3 } from "generated/api";
import { addOutline } from "./backdrop";
import { boundsOf, clamp, type Point } from "./geometry";

/** A landing this near to where two storeys meet is shown on both: feet on one floor differ in height. */
export const OVERLAP_M = 0.3;
const BAND_M = 0.25;
/** The navmesh keeps a player's radius from every wall, and some more. */
const FLOOR_MARGIN_M = 0.55;
const HATCH_GAP_PX = 7;

export interface Shape {
  corners: Vector3[];
  min: Vector3;
  max: Vector3;
  /** Both triangles of a ramp have the same. */
  middleY: number;
}

export function shapeFrom(corners: Vector3[]): Shape {
  const { min, max } = boundsOf(corners);
  return { corners, min, max, middleY: (min.y + max.y) / 2 };
}

/** The part of the picture that is being painted. */
interface Area {
  context: CanvasRenderingContext2D;
  min: Point;
  max: Point;
  metresPerPx: number;
}

interface Level {
  tops: Shape[];
  floor: Shape[];
  storeys: Scenery_Storey[];
}

function reaches(area: Area, minX: number, minZ: number, maxX: number, maxZ: number): boolean {
  const margin = FLOOR_MARGIN_M + 2 * area.metresPerPx;
  const { min, max } = area;
  return maxX > min.x - margin && minX < max.x + margin && maxZ > min.z - margin && minZ < max.z + margin;
}

function outlineOf(shapes: Shape[]): Path2D {
  const path = new Path2D();
  for (const { corners } of shapes) addOutline(path, corners);
  return path;
}

/** Whatever is above the cut, less the parts that would hide floor. */
function paintSolids({ context, min, max, metresPerPx }: Area, solids: Shape[], floor: Shape[]): void {
  if (solids.length === 0) return;
  context.fillStyle = "#131a28";
  context.fill(outlineOf(solids));

  const [gap, height] = [HATCH_GAP_PX * metresPerPx, max.z - min.z];
  context.beginPath();
  for (let sum = gap * Math.floor((min.x + min.z) / gap); sum < max.x + max.z; sum += gap) {
    context.moveTo(sum - min.z, min.z);
    context.lineTo(sum - min.z - height, max.z);
  }
  Object.assign(context, { globalCompositeOperation: "source-atop", strokeStyle: "#232d42" });
  context.lineWidth = metresPerPx;
  context.stroke();

  const open = outlineOf(floor);
  Object.assign(context, { globalCompositeOperation: "destination-out", lineJoin: "round" });
  context.lineWidth = 2 * FLOOR_MARGIN_M;
  context.fill(open);
  context.stroke(open);
}

/** Behind what is there, from the highest down. `bottom` is where the storey before ends. */
function paintTops({ context }: Area, tops: Shape[], floor: number, bottom: number): void {
  const bands = new Map<number, Shape[]>();
  for (const top of tops) {
    const rise = BAND_M * Math.round((top.middleY - floor) / BAND_M);
    if (!bands.get(rise)?.push(top)) bands.set(rise, [top]);
  }
  context.globalCompositeOperation = "destination-over";
  for (const [rise, shapes] of [...bands].sort(([a], [b]) => b - a)) {
    const depth = bottom - floor - rise;
    const lightness = depth > 0 ? Math.max(8, 13 - depth / 2) : 21 + clamp(7 * Math.asinh(rise), -3, 20);
    context.fillStyle = `hsl(218 24% ${lightness}%)`;
    context.fill(outlineOf(shapes));
  }
}

function paintWalls(area: Area, { walls }: Scenery_Storey): void {
  const { context } = area;
  context.beginPath();
  for (let i = 0; i < walls.length; i += 4) {
    const [x1 = 0, z1 = 0, x2 = 0, z2 = 0] = walls.slice(i, i + 4);
    if (!reaches(area, Math.min(x1, x2), Math.min(z1, z2), Math.max(x1, x2), Math.max(z1, z2))) continue;
    context.moveTo(x1, z1);
    context.lineTo(x2, z2);
  }
  Object.assign(context, { strokeStyle: "#93a3c2", lineWidth: 1.5 * area.metresPerPx, lineCap: "round" });
  context.stroke();
}

export function paintStorey(area: Area, level: Level, index: number): void {
  const { context } = area;
  const storey = level.storeys[index];
  if (!storey) return;
  const bottom = (level.storeys[index - 1]?.top ?? -Infinity) - OVERLAP_M;
  const cut = storey.cut + OVERLAP_M;
  const isInArea = ({ min, max }: Shape): boolean => reaches(area, min.x, min.z, max.x, max.z);
  const isCutAway = ({ min }: Shape): boolean => min.y >= cut;
  const tops = level.tops.filter(isInArea);
  const floor = level.floor.filter((piece) => isInArea(piece) && piece.middleY < cut);

  paintSolids(area, tops.filter(isCutAway), floor);
  paintTops(
    area,
    tops.filter((top) => !isCutAway(top)),
    storey.floor,
    bottom,
  );
  context.globalCompositeOperation = "source-atop";
  context.fillStyle = "#7fd8c812";
  context.fill(outlineOf(floor.filter(({ middleY }) => middleY >= bottom)));
  context.globalCompositeOperation = "source-over";
  paintWalls(area, storey);
}
