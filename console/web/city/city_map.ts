import type { Destination, Raid, Target } from "generated/api";
import { getCity } from "../api/console";
import { Backdrop } from "../map/backdrop";
import { along, clamp, type Point } from "../map/geometry";
import { type Box, boxAround, LabelSpace, type Side } from "../map/labels";
import { COLOUR } from "../map/palette";
import { Surface } from "../map/surface";
import { showError } from "../ui/alerts";
import { button, el, setText, update } from "../ui/dom";
import { lastWord } from "../ui/words";
import { countdown, progress } from "./countdown";
import type { Hideout } from "./hideout";
import type { Plan } from "./plan";
import { groupsOf, outcomeOf } from "./raid_facts";

const MAX_MARGIN_PX = 56;
const PIN_PX = 22;
const GROUP_PX = 38;
/** Backup stops short of the target, so that it does not hide the crew. */
const STAND_OFF_PX = { crew: 0, backup: 56 };
const SIGNS = { passed: "✓", killed: "☠", captured: "▥" };

function encounterIcon({ encounter }: Raid): HTMLElement | undefined {
  if (!encounter) return undefined;
  const outcome = outcomeOf(encounter);
  if (outcome)
    return el("span", { class: `encounter ${outcome}` }, el("b", { text: SIGNS[outcome] }), outcome);
  if (encounter.live) return el("span", { class: "encounter pending" }, el("b", { text: "!" }), "live");
  const dial = progress("dial", encounter.openedAtMs, encounter.closesAtMs);
  return el("span", { class: "encounter pending" }, el("b", {}, dial, "!"), countdown(encounter.closesAtMs));
}

function put(element: HTMLElement, [left, top]: [number, number]): HTMLElement {
  element.style.transform = `translate(${left.toFixed(1)}px, ${top.toFixed(1)}px)`;
  return element;
}

interface Label {
  element: HTMLElement;
  anchor: Box;
  side: Side;
}

/** The city and its routes on a canvas, with labels, targets and groups as elements on top. */
export class CityMap {
  private readonly surface = new Surface();
  private readonly labels = el("div", { class: "layer" });
  private readonly pins = el("div", { class: "layer" });
  private readonly walkers = el("div", { class: "layer" });
  readonly root = el("div", { class: "map" }, this.surface.canvas, this.labels, this.pins, this.walkers);
  private readonly markers = new Map<string, HTMLElement>();
  private backdrop: Backdrop | undefined;
  private asked = false;
  private drawn = "";

  constructor(
    private readonly hideout: Hideout,
    private readonly plan: Plan,
  ) {}

  draw(): void {
    if (!this.asked && this.hideout.targets.length > 0) {
      this.asked = true;
      getCity({}).then((scenery) => (this.backdrop = new Backdrop(scenery)), showError);
    }
    if (!this.backdrop) return;
    const size = `${this.surface.width}x${this.surface.height}`;
    if (size !== this.drawn) {
      this.drawRoutes(this.backdrop);
      this.placePinsAndLabels();
    }
    this.drawn = size;
    this.moveGroups();
  }

  /** Call when the hideout or the plan has changed. */
  invalidate(): void {
    this.drawn = "";
  }

  private drawRoutes(backdrop: Backdrop): void {
    const { surface, hideout } = this;
    const margin = Math.min(MAX_MARGIN_PX, Math.min(surface.width, surface.height) / 16);
    surface.fit(backdrop.min, backdrop.max, margin);
    surface.begin();
    backdrop.draw(surface);
    surface.line(this.plan.target?.destination.route ?? [], { colour: COLOUR.text, px: 2, dash: [1, 7] });
    for (const { destination } of hideout.active) {
      surface.faded(0.16, () => surface.line(destination.route, { colour: COLOUR.crew, px: 10 }));
      surface.line(destination.route, { colour: COLOUR.crew, px: 2.5 });
    }
  }

  private placePinsAndLabels(): void {
    const { surface, hideout } = this;
    const exit = hideout.targets[0]?.destination.route[0];
    if (!exit) return;
    const home = surface.toScreen(exit);
    const pins = [put(el("div", { class: "pin home" }), home)];
    const space = new LabelSpace(surface);
    const homeName = el("span", { class: "name", text: "Hideout" });
    const labels: Label[] = [
      { element: homeName, anchor: space.reserve(boxAround(home, PIN_PX, PIN_PX)), side: "below" },
    ];
    for (const target of hideout.targets) {
      const at = surface.toScreen(along(target.destination.route, 1));
      const raids = this.raidsTo(target.targetId);
      const anchor = space.reserve(
        raids.length > 0
          ? boxAround(
              this.inLane(at, (raids.length - 1) / 2, raids.length),
              GROUP_PX * raids.length,
              GROUP_PX,
            )
          : boxAround(at, PIN_PX, PIN_PX),
      );
      const [pin, name] = this.pinAndName(target);
      pins.push(put(pin, at));
      labels.push({ element: name, anchor, side: "below" });
      const icons = el("span", { class: "encounters" }, ...raids.map(encounterIcon));
      if (icons.hasChildNodes()) labels.unshift({ element: icons, anchor, side: "above" });
    }
    update(this.pins, ...pins);
    update(this.labels, ...labels.map(({ element }) => element));
    labels.forEach(({ anchor, side }, i) => {
      const element = this.labels.children[i] as HTMLElement;
      const { left, top } = space.place(anchor, element.offsetWidth + 1, element.offsetHeight + 1, side);
      put(element, [left, top]);
    });
  }

  private pinAndName({ targetId, destination }: Target): [HTMLElement, HTMLElement] {
    const chosen = targetId === this.plan.target?.targetId ? "chosen" : "";
    const choose = (): void => this.plan.aimAt(targetId);
    const style = `pin ${lastWord(destination.difficulty)} ${chosen}`;
    const name = el("span", { class: `name ${chosen}`, "data-key": targetId, text: destination.name });
    name.onclick = choose;
    return [button({ class: style, "data-target": targetId, "aria-label": destination.name }, choose), name];
  }

  private raidsTo(targetId: string): Raid[] {
    return this.hideout.active.filter(({ destination }) => destination.targetId === targetId);
  }

  /** The raids on one target go side by side, and all stay on the map. */
  private inLane([x, y]: [number, number], lane: number, lanes: number): [number, number] {
    const halfWidth = (GROUP_PX * lanes) / 2;
    const middle = clamp(x, halfWidth, this.surface.width - halfWidth);
    return [middle + GROUP_PX * (lane - (lanes - 1) / 2), y];
  }

  private moveGroups(): void {
    const gone = new Set(this.markers.keys());
    for (const raid of this.hideout.active) {
      const abreast = this.raidsTo(raid.destination.targetId);
      for (const { key, kind, size, share } of groupsOf(raid, this.hideout.clock, this.hideout.speedScale)) {
        const marker =
          this.markers.get(key) ??
          this.walkers.appendChild(el("div", { class: `group raccoon ${kind}` }, el("b")));
        this.markers.set(key, marker);
        gone.delete(key);
        setText(marker.firstElementChild as Element, String(size));
        const at = this.surface.toScreen(this.onRoute(raid.destination, share, STAND_OFF_PX[kind]));
        put(marker, this.inLane(at, abreast.indexOf(raid), abreast.length));
      }
    }
    for (const key of gone) {
      this.markers.get(key)?.remove();
      this.markers.delete(key);
    }
  }

  private onRoute({ route, distanceM }: Destination, share: number, standOffPx: number): Point {
    return along(route, share * Math.max(0.5, 1 - this.surface.metres(standOffPx) / distanceM));
  }
}
