// Finds room on the screen for labels, so that none covers another or is cut off.
import { cheapest, clamp } from "./geometry";

/** In pixels. */
export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

export type Side = "below" | "above";

const GAP_PX = 2;
/** Covering one square pixel costs as much as being this many places down the order of choice. */
const OVERLAP_COST = 100;

export function boxAround([x, y]: [number, number], width: number, height: number): Box {
  return { left: x - width / 2, top: y - height / 2, width, height };
}

function overlap(a: Box, b: Box): number {
  const across = Math.min(a.left + a.width, b.left + b.width) - Math.max(a.left, b.left);
  const down = Math.min(a.top + a.height, b.top + b.height) - Math.max(a.top, b.top);
  return Math.max(0, across) * Math.max(0, down);
}

/** The places for a label beside `anchor`, the best first. */
function placesBeside(anchor: Box, width: number, height: number, side: Side): [number, number][] {
  const [middle, level] = [
    anchor.left + (anchor.width - width) / 2,
    anchor.top + (anchor.height - height) / 2,
  ];
  const [below, above] = [anchor.top + anchor.height + GAP_PX, anchor.top - height - GAP_PX];
  const [near, far] = side === "below" ? [below, above] : [above, below];
  const outward = (side === "below" ? 1 : -1) * (height + GAP_PX);
  const row = (top: number): [number, number][] =>
    [middle, anchor.left, anchor.left + anchor.width - width].map((left) => [left, top]);
  return [
    [middle, near],
    [middle, far],
    [anchor.left + anchor.width + GAP_PX, level],
    [anchor.left - width - GAP_PX, level],
    ...[near, far, near + outward, far - outward, near + 2 * outward].flatMap(row),
  ];
}

/** The room that is taken in one picture. */
export class LabelSpace {
  private readonly taken: Box[] = [];

  /** Labels are kept within this width and height, if they are given. */
  constructor(private readonly bounds?: { width: number; height: number }) {}

  reserve(box: Box): Box {
    this.taken.push(box);
    return box;
  }

  isFree(box: Box): boolean {
    return this.taken.every((other) => overlap(box, other) === 0);
  }

  /** Takes the best free place beside `anchor`, or the one that covers least. */
  place(anchor: Box, width: number, height: number, side: Side): Box {
    const { bounds } = this;
    const boxes = placesBeside(anchor, width, height, side).map(([left, top]) => ({
      left: bounds ? clamp(left, 0, bounds.width - width) : left,
      top: bounds ? clamp(top, 0, bounds.height - height) : top,
      width,
      height,
    }));
    const covered = (box: Box): number => this.taken.reduce((sum, other) => sum + overlap(box, other), 0);
    return this.reserve(cheapest(boxes, (box) => OVERLAP_COST * covered(box) + boxes.indexOf(box)) ?? anchor);
  }
}
