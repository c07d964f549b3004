import { el } from "../ui/dom";
import type { Point } from "./geometry";
import type { Surface } from "./surface";

const TILE_PX = 512;
const SPARE_TILES = 32;

/** Paints the part of a picture between two corners, on a context that is set up for metres. */
export type Painter = (
  context: CanvasRenderingContext2D,
  min: Point,
  max: Point,
  metresPerPx: number,
) => void;

/** Keeps pictures that never change as squares of pixels, so that a frame costs the same on any level. */
export class Tiles {
  /** The most recently used last. */
  private readonly kept = new Map<string, HTMLCanvasElement>();

  /** `name` tells apart the pictures of different painters. */
  draw(surface: Surface, name: string, paint: Painter): void {
    const { canvas, context } = surface;
    const scale = surface.pxPerM * devicePixelRatio;
    const [x, y] = surface.toScreen({ x: 0, z: 0 });
    const [left, top] = [Math.round(x * devicePixelRatio), Math.round(y * devicePixelRatio)];
    let used = 0;
    context.save();
    context.resetTransform();
    for (let row = Math.floor(-top / TILE_PX); top + row * TILE_PX < canvas.height; row++) {
      for (
        let column = Math.floor(-left / TILE_PX);
        left + column * TILE_PX < canvas.width;
        column++, used++
      ) {
        const key = `${name} ${scale} ${column} ${row}`;
        const tile = this.kept.get(key) ?? paintTile(column, row, scale, paint);
        this.kept.delete(key);
        this.kept.set(key, tile);
        context.drawImage(tile, left + column * TILE_PX, top + row * TILE_PX);
      }
    }
    context.restore();
    for (const key of this.kept.keys()) {
      if (this.kept.size > used + SPARE_TILES) this.kept.delete(key);
    }
  }
}

function paintTile(column: number, row: number, scale: number, paint: Painter): HTMLCanvasElement {
  const tile = Object.assign(el("canvas"), { width: TILE_PX, height: TILE_PX });
  const context = tile.getContext("2d") as CanvasRenderingContext2D;
  context.setTransform(scale, 0, 0, scale, -column * TILE_PX, -row * TILE_PX);
  const corner = (across: number, down: number): Point => ({
    x: (across * TILE_PX) / scale,
    z: (down * TILE_PX) / scale,
  });
  paint(context, corner(column, row), corner(column + 1, row + 1), devicePixelRatio / scale);
  return tile;
}
