import { clamp, minus, moved, type Point } from "./geometry";
import type { Surface } from "./surface";

const MARGIN_PX = 24;

/** Scrolling zooms a surface, dragging pans it, and a double click fits the level again. */
export class PanZoom {
  /** Until the user zooms or pans, the whole level is kept in view. */
  steered = false;
  /** Whether the press that is ending has moved the map, and so is no click on it. */
  dragged = false;

  constructor(private readonly surface: Surface) {
    surface.canvas.ondblclick = () => (this.steered = false);
    surface.canvas.onpointerdown = () => (this.dragged = false);
    surface.canvas.onpointermove = ({ buttons, movementX, movementY }) => {
      if (buttons !== 1 || (movementX === 0 && movementY === 0)) return;
      surface.centre = moved(surface.centre, { x: movementX, z: movementY }, -surface.metres(1));
      this.steered = this.dragged = true;
    };
    surface.canvas.onwheel = (event) => {
      event.preventDefault();
      const under = surface.toWorld(event);
      surface.pxPerM = clamp(surface.pxPerM * 1.2 ** -Math.sign(event.deltaY), 0.1, 120);
      surface.centre = moved(surface.centre, minus(under, surface.toWorld(event)));
      this.steered = true;
    };
  }

  fitUnlessSteered({ min, max }: { min: Point; max: Point }): void {
    if (!this.steered) this.surface.fit(min, max, MARGIN_PX);
  }
}
