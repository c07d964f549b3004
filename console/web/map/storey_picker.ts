import { button, el, refill } from "../ui/dom";
import { metres } from "../ui/words";
import type { LevelMap } from "./level_map";
import { OVERLAP_M } from "./storey_painter";

const KEY_STEPS: Record<string, number> = { PageUp: 1, BracketRight: 1, PageDown: -1, BracketLeft: -1 };

/** Whose storey is shown unless the user picks another. */
export interface Followed {
  id: number;
  y: number;
  /** In the air, and not on a ladder. */
  jumping?: boolean;
}

/** Says which storey of a map is shown, and lets the user pick another by its buttons or by keys. */
export class StoreyPicker {
  readonly root = el("div", { class: "storeys", role: "group", "aria-label": "Storeys", hidden: "" });
  private map: LevelMap | undefined;
  private followedId: number | undefined;
  private followedStorey = 0;
  private picked: number | undefined;

  /** With a `signal`, it stops listening for keys at that. */
  constructor(signal?: AbortSignal) {
    addEventListener("keydown", (event) => this.keyDown(event), { signal });
  }

  get shown(): number {
    return this.picked ?? this.followedStorey;
  }

  /** For each frame. A pick lasts until the map changes, or another entity is followed. */
  update(map: LevelMap | undefined, followed: Followed | undefined): void {
    const isSame = map === this.map && followed?.id === this.followedId;
    const storey = map && followed ? map.storeyAt(followed.y) : 0;
    if (!isSame) this.picked = undefined;
    // Neither the top of a jump nor a step on a landing is a change of storey.
    const stays =
      isSame &&
      map &&
      followed &&
      map.storeyAt(followed.y + OVERLAP_M) >= this.followedStorey &&
      (followed.jumping || map.storeyAt(followed.y - OVERLAP_M) <= this.followedStorey);
    if (!stays) this.followedStorey = storey;
    [this.map, this.followedId] = [map, followed?.id];

    const floors = map?.storeys.map(({ floor }) => floor) ?? [];
    this.root.hidden = floors.length < 2;
    refill(this.root, [floors, this.shown, this.picked], () => [
      this.choice("Follow", "follow", undefined, this.picked === undefined),
      ...floors
        .map((floor, i) => this.choice(`${i + 1} · ${metres(floor)}`, "storey", i, i === this.shown))
        .reverse(),
    ]);
  }

  private choice(text: string, kind: string, storey: number | undefined, pressed: boolean): HTMLElement {
    return button(
      { text, class: kind, "data-key": String(storey), "aria-pressed": String(pressed) },
      () => (this.picked = storey),
    );
  }

  private keyDown(event: KeyboardEvent): void {
    const isForPage = (event.target as Element).closest("dialog, select, input:not([type=checkbox])");
    if (!this.root.offsetParent || isForPage || event.ctrlKey || event.metaKey || event.altKey) return;
    const step = KEY_STEPS[event.code];
    if (!step && event.code !== "Home") return;
    event.preventDefault();
    if (!step) this.picked = undefined;
    else if (this.map?.storeys[this.shown + step]) this.picked = this.shown + step;
  }
}
