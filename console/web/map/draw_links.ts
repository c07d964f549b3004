import type { Vector3 } from "generated/api";
import { metres } from "../ui/words";
import { distance, minus, moved, type Point } from "./geometry";
import type { LevelMap } from "./level_map";
import { COLOUR } from "./palette";
import type { Named, Surface } from "./surface";

const OTHER_STOREY_OPACITY = 0.2;
const LABEL_GAP_M = 0.9;

/** Of length 1: along the way from one point to another, and across it. */
function axesOf(from: Point, to: Point): [Point, Point] {
  const length = distance(from, to);
  const along = length > 0 ? moved({ x: 0, z: 0 }, minus(to, from), 1 / length) : { x: 0, z: 1 };
  return [along, { x: -along.z, z: along.x }];
}

/** It lies flat, from its foot toward its top. */
function drawLadder(surface: Surface, foot: Point, top: Point): void {
  const [along, across] = axesOf(foot, top);
  const size = Math.max(0.35, surface.metres(4));
  const at = (ahead: number, aside: number): Point =>
    moved(moved(foot, along, ahead * size), across, aside * size);
  for (const aside of [-1, 1]) surface.line([at(-0.5, aside), at(3.5, aside)], { colour: COLOUR.link });
  for (const ahead of [0, 1, 2, 3]) surface.line([at(ahead, -1), at(ahead, 1)], { colour: COLOUR.link });
}

function drawArrowHead(surface: Surface, from: Point, tip: Point): void {
  const [along, across] = axesOf(from, tip);
  const barb = (side: number): Point =>
    moved(moved(tip, along, -surface.metres(7)), across, side * surface.metres(4));
  surface.shape([tip, barb(1), barb(-1)], COLOUR.link);
}

/** The level's own ladders, drops and leaps. */
export function drawLinks(surface: Surface, map: LevelMap, storey: number): void {
  for (const { kind, start, end, bothWays } of map.links) {
    if (!start || !end) continue;
    const [from, to] = [map.storeyAt(start.y), map.storeyAt(end.y)];
    const passes = Math.min(from, to) <= storey && storey <= Math.max(from, to);
    surface.faded(passes ? 1 : OTHER_STOREY_OPACITY, () => {
      if (kind === "LADDER") return drawLadder(surface, start, end);
      surface.line([start, end], { colour: COLOUR.link, dash: kind === "LEAP" ? [5, 4] : [] });
      drawArrowHead(surface, start, end);
      if (bothWays) drawArrowHead(surface, end, start);
    });
  }
}

/** To what height each link leads that can be entered on the storey. */
export function linkLabels(map: LevelMap, storey: number): Named[] {
  return map.links.flatMap(({ kind, start, end, bothWays }) => {
    if (!start || !end) return [];
    const label = (at: Vector3, other: Vector3): Named[] => [
      { at, radius: LABEL_GAP_M, text: `${kind.toLowerCase()} to ${metres(other.y)}`, colour: COLOUR.link },
    ];
    if (map.storeyAt(start.y) === storey) return label(start, end);
    return map.storeyAt(end.y) === storey && (bothWays || kind === "LADDER") ? label(end, start) : [];
  });
}
