import type { Vector3 } from "generated/api";
import { checkbox, dropDown, el, note } from "../ui/dom";
import type { LevelSettings } from "./open_level";

/** The numbers in a field, between commas or spaces. Undefined if it is empty. */
function numbersIn({ value }: HTMLInputElement, count: number, advice: string): number[] | undefined {
  const words = value.replaceAll("−", "-").match(/[^\s,;()[\]]+/g);
  if (!words) return undefined;
  const numbers = words.map(Number);
  if (numbers.length !== count || !numbers.every(Number.isFinite)) throw new Error(advice);
  return numbers;
}

/** What the flags of `packraid level check` say. */
export class SettingsForm {
  readonly root: HTMLElement;
  private readonly scale = el("input", { id: "level-scale", placeholder: "as the files say" });
  private readonly start = el("input", { id: "level-start", placeholder: "x, y, z" });
  private up = "";
  private flipWinding = false;

  constructor(private readonly changed: () => void) {
    const axes: [string, string][] = [
      ["", "as the files say"],
      ["y", "Y"],
      ["z", "Z"],
    ];
    const up = dropDown({ id: "level-up" }, axes, "", (axis) => (this.up = axis));
    this.root = el(
      "div",
      {},
      el("label", { class: "field" }, "Scale", this.scale),
      el("label", { class: "field" }, "Up axis", up),
      el("label", { class: "field" }, "Start here", this.start),
      note("Or hold Shift and click the map."),
      checkbox("level-flip", "Flip the faces' winding", false, (on) => (this.flipWinding = on)),
    );
    this.root.onchange = changed;
  }

  /** Throws if a field cannot be read. */
  read(): LevelSettings {
    const [scale] = numbersIn(this.scale, 1, "the scale must be a number, such as 0.01") ?? [];
    const start = numbersIn(this.start, 3, "the start must be three numbers, such as 4, 0, -2.5");
    const { up, flipWinding } = this;
    return { scale, up, flipWinding, start: start && { x: start[0], y: start[1], z: start[2] } };
  }

  startAt({ x, y, z }: Vector3): void {
    this.start.value = [x, y, z].map((value) => value.toFixed(1)).join(", ");
    this.changed();
  }

  /** A start means nothing in another level. */
  forgetStart(): void {
    this.start.value = "";
  }
}
