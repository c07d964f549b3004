import { patiently } from "../api/call";
import { getCity } from "../api/console";
import type { Destination, Raid, Target } from "../api/raid";
import { Backdrop } from "../map/backdrop";
import { along, type Point } from "../map/geometry";
import { COLOUR } from "../map/palette";
import { Surface } from "../map/surface";
import { showError } from "../ui/alerts";
import { button, el, fill, setText } from "../ui/dom";
import { lastWord } from "../ui/words";
import { countdown, progress } from "./countdown";
import type { Hideout } from "./hideout";
import type { Plan } from "./plan";
import { groupsOf, outcomeOf } from "./raid_facts";

const MARGIN_PX = 56;
/** Backup stops short of the target, so that it hides neither the crew nor the name. */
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

/** The city and its routes on a canvas, with targets and groups as elements on top. */
export class CityMap {
  private readonly surface = new Surface();
  private readonly pins = el("div", { class: "layer" });
  private readonly walkers = el("div", { class: "layer" });
  readonly root = el("div", { class: "map" }, this.surface.canvas, this.pins, this.walkers);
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
      patiently(() => getCity({})).then((scenery) => (this.backdrop = new Backdrop(scenery)), showError);
    }
    if (!this.backdrop) return;
    const size = `${this.surface.width}x${this.surface.height}`;
    if (size !== this.drawn) this.drawStill(this.backdrop);
    this.drawn = size;
    this.moveGroups();
  }

  /** Call when the hideout or the plan has changed. */
  invalidate(): void {
    this.drawn = "";
  }

  private drawStill(backdrop: Backdrop): void {
    const { surface, hideout } = this;
    surface.fit(backdrop.least, backdrop.most, MARGIN_PX);
    surface.begin();
    backdrop.draw(surface);
    surface.line(this.plan.target?.destination.route ?? [], { colour: COLOUR.text, px: 2, dash: [1, 7] });
    for (const { destination } of hideout.active) {
      surface.faded(0.16, () => surface.line(destination.route, { colour: COLOUR.crew, px: 10 }));
      surface.line(destination.route, { colour: COLOUR.crew, px: 2.5 });
    }
    const exit = hideout.targets[0]?.destination.route[0];
    const home = el("div", { class: "pin home" }, el("span", { class: "name", text: "Hideout" }));
    fill(this.pins, exit && this.put(home, exit), ...hideout.targets.map((target) => this.pin(target)));
  }

  private pin({ targetId, destination }: Target): HTMLElement {
    const isHere = (raid: Raid): boolean => raid.destination.targetId === targetId;
    const chosen = targetId === this.plan.target?.targetId ? "chosen" : "";
    const pin = button(
      { class: `pin ${lastWord(destination.difficulty)} ${chosen}`, "data-target": targetId },
      () => this.plan.aimAt(targetId),
      el("span", { class: "encounters" }, ...this.hideout.active.filter(isHere).map(encounterIcon)),
      el("span", { class: "name", text: destination.name }),
    );
    return this.put(pin, along(destination.route, 1));
  }

  private moveGroups(): void {
    const gone = new Set(this.markers.keys());
    for (const raid of this.hideout.active) {
      for (const { key, kind, size, share } of groupsOf(raid, this.hideout.clock)) {
        const marker =
          this.markers.get(key) ??
          this.walkers.appendChild(el("div", { class: `group raccoon ${kind}` }, el("b")));
        this.markers.set(key, marker);
        gone.delete(key);
        setText(marker.firstElementChild as Element, String(size));
        this.put(marker, this.onRoute(raid.destination, share, STAND_OFF_PX[kind]));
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

  private put(element: HTMLElement, at: Point): HTMLElement {
    const [left, top] = this.surface.toScreen(at);
    element.style.transform = `translate(${left.toFixed(1)}px, ${top.toFixed(1)}px)`;
    return element;
  }
}
