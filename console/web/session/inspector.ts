import type { SessionStatus } from "generated/api";
import { TICKS_PER_SECOND } from "generated/constants";
import { cheapest, clamp, distance, minus, moved } from "../map/geometry";
import { COLOUR } from "../map/palette";
import { Surface } from "../map/surface";
import { button, checkbox, el, note, refill, section, setText } from "../ui/dom";
import { minutes } from "../ui/words";
import { bodyRadius, drawEntities, drawSightLines } from "./draw_entities";
import { drawGraceTimers, drawObjectives, drawPaths } from "./draw_minds";
import type { Effects } from "./effects";
import { ofKind, type Snapshot } from "./frames";
import type { Stage } from "./stages";
import { explain, intentTag } from "./why";

const MARGIN_PX = 24;
const PICK_PX = 24;
const MOST_LISTED = 64;

export interface Scene {
  stage: Stage;
  snapshot: Snapshot;
  status: SessionStatus;
  effects: Effects;
}

/** A session from above with its enemies' minds laid open, whether it is live or replayed. */
export class Inspector {
  private readonly surface = new Surface();
  private readonly why = el("div", { id: "why" });
  private readonly members = el("div", { id: "members", class: "chips" });
  private readonly layers = { "Sight lines": true, Paths: true, Objectives: true };
  private scene: Scene | undefined;
  private chosenId: number | undefined;
  /** Until the user zooms or pans, the whole level is kept in view. */
  private steered = false;

  readonly caption = el("p", { id: "caption", class: "banner" });
  readonly map = el(
    "div",
    { class: "inspected" },
    el("div", { class: "map" }, this.surface.canvas),
    this.legend(),
  );
  readonly panel = section("Why", this.members, this.why);

  constructor() {
    const { surface } = this;
    surface.canvas.onclick = (event) => this.pick(event);
    surface.canvas.ondblclick = () => (this.steered = false);
    surface.canvas.onpointermove = ({ buttons, movementX, movementY }) => {
      if (buttons !== 1) return;
      surface.centre = moved(surface.centre, { x: movementX, z: movementY }, -surface.metres(1));
      this.steered = true;
    };
    surface.canvas.onwheel = (event) => {
      event.preventDefault();
      const under = surface.toWorld(event);
      surface.pxPerM = clamp(surface.pxPerM * 1.2 ** -Math.sign(event.deltaY), 0.1, 120);
      surface.centre = moved(surface.centre, minus(under, surface.toWorld(event)));
      this.steered = true;
    };
  }

  /** With no scene, it shows `otherwise`. */
  draw(scene: Scene | undefined, otherwise: string): void {
    if (scene?.stage !== this.scene?.stage) this.steered = false;
    if (!scene) this.deselect();
    this.scene = scene;
    if (scene && !this.steered)
      this.surface.fit(scene.stage.backdrop.min, scene.stage.backdrop.max, MARGIN_PX);
    this.surface.begin();
    if (scene) this.paint(scene);
    setText(this.caption, scene ? caption(scene) : otherwise);
    this.panel.hidden = !scene;
    if (scene) this.describe(scene.status);
  }

  /** In another session, the same id is another enemy's. */
  deselect(): void {
    this.chosenId = undefined;
  }

  private paint({ stage, snapshot, status, effects }: Scene): void {
    const { surface, layers } = this;
    stage.backdrop.draw(surface);
    if (layers.Objectives) drawObjectives(surface, snapshot, status);
    if (layers.Paths) drawPaths(surface, snapshot, status);
    if (layers["Sight lines"]) drawSightLines(surface, snapshot);
    drawEntities(surface, stage, snapshot);
    drawGraceTimers(surface, snapshot, status);
    effects.draw(surface, snapshot);
    const chosen = snapshot.entities.get(this.chosenId ?? -1);
    if (chosen)
      surface.ring(chosen, 2.4 * bodyRadius(surface, stage, chosen), { colour: COLOUR.crew, px: 2 });
  }

  private describe({ enemies, squads }: SessionStatus): void {
    const chosen = enemies.find(({ id }) => id === this.chosenId);
    const hint = this.chosenId
      ? `Enemy ${this.chosenId} is not alive. Click another.`
      : "Click an enemy, here or on the map.";
    // Where members choose alone, each leads a squad of its own.
    const squad =
      squads.find(({ leader }) => leader === chosen?.id) ?? squads.find(({ pack }) => pack === chosen?.pack);
    const objective = squad?.objective;
    refill(this.why, [chosen ?? hint, objective], () => (chosen ? explain(chosen, objective) : [note(hint)]));
    const listed = enemies.slice(0, MOST_LISTED).map(({ id, type }) => ({ id, text: `${type} ${id}` }));
    refill(this.members, [listed, chosen?.id], () =>
      listed.map(({ id, text }) =>
        button(
          { text, "data-key": text, class: id === chosen?.id ? "chosen" : "" },
          () => (this.chosenId = id),
        ),
      ),
    );
  }

  private pick(click: MouseEvent): void {
    const at = this.surface.toWorld(click);
    const nearest =
      this.scene && cheapest(ofKind(this.scene.snapshot, "enemy"), (enemy) => distance(enemy, at));
    if (nearest && distance(nearest, at) < this.surface.metres(PICK_PX) + 1) this.chosenId = nearest.id;
  }

  private legend(): HTMLElement {
    const names = Object.keys(this.layers) as (keyof Inspector["layers"])[];
    const switches = names.map((name, i) =>
      checkbox(`layer-${i}`, name, true, (on) => (this.layers[name] = on)),
    );
    const intents = ["advance", "engage", "cover_grace"].map((intent) => intentTag({ intent }));
    return el("div", { class: "legend" }, ...intents, ...switches);
  }
}

function caption({ stage, snapshot }: Scene): string {
  const { levels } = stage.cast;
  const where = `Stage ${stage.index + 1} of ${levels.length}: ${levels[stage.index]}`;
  const when = `${minutes(snapshot.tick / TICKS_PER_SECOND)}, tick ${Math.floor(snapshot.tick)}`;
  return [where, snapshot.run.phase.toLowerCase(), when].join(" · ");
}
