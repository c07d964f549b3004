import { el } from "../ui/dom";
import { between, type Point } from "./geometry";
import { type Box, boxAround, LabelSpace } from "./labels";

const LABEL_FONT = "600 11px system-ui, sans-serif";
const LABEL_HEIGHT_PX = 12;

export interface Stroke {
  colour: string;
  px?: number;
  dash?: number[];
}

export interface Named {
  at: Point;
  radius: number;
  text: string;
  colour: string;
}

/** A canvas that is drawn on in metres. */
export class Surface {
  readonly canvas = el("canvas");
  readonly context = this.canvas.getContext("2d") as CanvasRenderingContext2D;
  centre: Point = { x: 0, z: 0 };
  pxPerM = 1;
  width = 0;
  height = 0;

  constructor() {
    new ResizeObserver(() => {
      this.width = this.canvas.clientWidth;
      this.height = this.canvas.clientHeight;
    }).observe(this.canvas);
  }

  fit(min: Point, max: Point, marginPx: number): void {
    const across = (this.width - 2 * marginPx) / (max.x - min.x);
    const down = (this.height - 2 * marginPx) / (max.z - min.z);
    this.centre = between(min, max, 0.5);
    this.pxPerM = Math.max(0.01, Math.min(across, down));
  }

  /** Clears it, and aims it at `centre`. */
  begin(): void {
    const { canvas, context } = this;
    const density = devicePixelRatio;
    const [width, height] = [Math.round(this.width * density), Math.round(this.height * density)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.resetTransform();
    context.clearRect(0, 0, width, height);
    const [left, top] = this.toScreen({ x: 0, z: 0 });
    context.setTransform(this.pxPerM * density, 0, 0, this.pxPerM * density, left * density, top * density);
    context.lineCap = context.lineJoin = "round";
  }

  metres(px: number): number {
    return px / this.pxPerM;
  }

  toScreen({ x, z }: Point): [number, number] {
    return [
      this.width / 2 + (x - this.centre.x) * this.pxPerM,
      this.height / 2 + (z - this.centre.z) * this.pxPerM,
    ];
  }

  toWorld({ clientX, clientY }: { clientX: number; clientY: number }): Point {
    const { left, top } = this.canvas.getBoundingClientRect();
    return {
      x: this.centre.x + this.metres(clientX - left - this.width / 2),
      z: this.centre.z + this.metres(clientY - top - this.height / 2),
    };
  }

  line(points: readonly Point[], stroke: Stroke): void {
    this.trace(points);
    this.stroke(stroke);
  }

  shape(corners: readonly Point[], colour: string): void {
    this.trace(corners);
    this.context.fillStyle = colour;
    this.context.fill();
  }

  disc(at: Point, radius: number, colour: string): void {
    this.context.beginPath();
    this.context.arc(at.x, at.z, radius, 0, 2 * Math.PI);
    this.context.fillStyle = colour;
    this.context.fill();
  }

  /** A share of a circle, clockwise from the top. */
  ring(at: Point, radius: number, stroke: Stroke, share = 1): void {
    this.context.beginPath();
    this.context.arc(at.x, at.z, radius, -Math.PI / 2, (2 * share - 0.5) * Math.PI);
    this.stroke(stroke);
  }

  label(at: Point, downPx: number, text: string, colour: string): void {
    const [x, y] = this.toScreen(at);
    this.write(text, x, y + downPx, colour);
  }

  /**
   * Names round things, each on a side where it covers no other thing or name. Each of the `lesser` is named
   * below itself, and only if no other name is there.
   */
  nameAll(things: Named[], lesser: Named[]): void {
    const space = new LabelSpace();
    const bodyOf = ({ at, radius }: Named): Box => {
      const across = 2 * radius * this.pxPerM + 4;
      return boxAround(this.toScreen(at), across, across);
    };
    const name = ({ text, colour }: Named, { left, top, width, height }: Box): void =>
      this.write(text, left + width / 2, top + height / 2, colour);
    const widthOf = ({ text }: Named): number => this.context.measureText(text).width;
    this.context.font = LABEL_FONT;
    for (const thing of things) space.reserve(bodyOf(thing));
    for (const thing of things)
      name(thing, space.place(bodyOf(thing), widthOf(thing), LABEL_HEIGHT_PX, "below"));
    for (const thing of lesser) {
      const { left, top, width, height } = bodyOf(thing);
      const below: [number, number] = [left + width / 2, top + height + LABEL_HEIGHT_PX / 2];
      const box = boxAround(below, widthOf(thing), LABEL_HEIGHT_PX);
      if (space.isFree(box)) name(thing, space.reserve(box));
    }
  }

  faded(opacity: number, draw: () => void): void {
    const before = this.context.globalAlpha;
    this.context.globalAlpha = before * opacity;
    draw();
    this.context.globalAlpha = before;
  }

  /** Centred on a point of the screen. */
  private write(text: string, x: number, y: number, colour: string): void {
    const { context } = this;
    context.save();
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.setLineDash([]);
    Object.assign(context, { font: LABEL_FONT, textAlign: "center", textBaseline: "middle" });
    Object.assign(context, { lineWidth: 3, strokeStyle: "#0b0f17", fillStyle: colour });
    context.strokeText(text, x, y);
    context.fillText(text, x, y);
    context.restore();
  }

  private trace(points: readonly Point[]): void {
    this.context.beginPath();
    for (const { x, z } of points) this.context.lineTo(x, z);
  }

  private stroke({ colour, px = 1.5, dash = [] }: Stroke): void {
    this.context.strokeStyle = colour;
    this.context.lineWidth = this.metres(px);
    this.context.setLineDash(dash.map((length) => this.metres(length)));
    this.context.stroke();
  }
}
