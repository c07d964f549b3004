import type { SessionStatus } from "generated/api";
import { TICKS_PER_SECOND } from "generated/constants";
import { drawLinks } from "../map/draw_links";
import { cheapest, distance } from "../map/geometry";
import { COLOUR } from "../map/palette";
import { PanZoom } from "../map/pan_zoom";
import { StoreyPicker } from "../map/storey_picker";
import { Surface } from "../map/surface";
import { button, checkbox, el, note, refill, section, setText } from "../ui/dom";
import { minutes } from "../ui/words";
import { Board, fieldFacts } from "./board";
import { declaredCue, labelOf, readingsOf, titleOf } from "./declared";
import { bodyRadius, drawEntities, drawSightLines } from "./draw_entities";
import { drawGraceTimers, drawObjectives, drawPaths } from "./draw_minds";
import type { Effects } from "./effects";
import { type Entity, memberOf, ofKind, type Snapshot } from "./frames";
import { Cutaway, describeHeight, describeMove, followed } from "./heights";
import type { Stage } from "./stages";
import { describePlayer, describeThing, explain, intentTag } from "./why";

const PICK_PX = 24;
const MOST_LISTED = 64;
const CHOOSABLE: Entity["kind"][] = ["enemy", "player", "game", "door"];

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
  private readonly panZoom = new PanZoom(this.surface);
  private readonly storeys = new StoreyPicker();
  private readonly players = el("div", { id: "players", class: "chips" });
  private readonly things = el("div", { id: "things", class: "chips" });
  private readonly fields = el("div", { id: "fields", class: "card" });
  private readonly board = new Board();
  private readonly cues = el("ol", { id: "cues" });
  private readonly timeline = section("Timeline", this.cues);

  readonly caption = el("p", { id: "caption", class: "banner" });
  readonly map = el(
    "div",
    { class: "inspected" },
    el(
      "div",
      { class: "map" },
      this.surface.canvas,
      this.storeys.root,
      el("div", { class: "corner" }, this.board.root),
    ),
    this.legend(),
  );
  readonly panel = el(
    "div",
    {},
    section("Why", this.players, this.members, this.things, this.why, this.fields),
    this.timeline,
  );

  constructor() {
    this.surface.canvas.onclick = (event) => this.pick(event);
  }

  /** With no scene, it shows `otherwise`, and keeps who was chosen for when the scene is back. */
  draw(scene: Scene | undefined, otherwise: string): void {
    if (scene?.stage !== this.scene?.stage) this.panZoom.steered = false;
    this.scene = scene;
    if (scene) this.panZoom.fitUnlessSteered(scene.stage.map);
    const subject = scene && this.subject(scene.snapshot);
    this.storeys.update(scene?.stage.map, subject && followed(subject));
    this.surface.begin();
    if (scene) this.paint(scene);
    setText(this.caption, scene ? caption(scene) : otherwise);
    this.board.update(scene?.stage.cast.game, scene?.snapshot);
    this.panel.hidden = !scene;
    if (!scene) return;
    this.listChoices(scene);
    this.describeChosen(scene);
    this.listCues(scene);
  }

  /** Before another session is shown, in which the same id is another enemy's. */
  clear(): void {
    this.chosenId = this.scene = undefined;
    this.panel.hidden = true;
  }

  /** Whose storey matters. */
  private subject(snapshot: Snapshot): Entity | undefined {
    const firstPlayer = cheapest(ofKind(snapshot, "player"), ({ id }) => id);
    return snapshot.entities.get(this.chosenId ?? -1) ?? firstPlayer ?? ofKind(snapshot, "enemy")[0];
  }

  private paint({ stage, snapshot, status, effects }: Scene): void {
    const { surface, layers } = this;
    const cutaway = new Cutaway(stage.map, this.storeys.shown);
    stage.map.draw(surface, cutaway.storey);
    drawLinks(surface, stage.map, cutaway.storey);
    if (layers.Objectives) drawObjectives(surface, snapshot, status, cutaway);
    if (layers.Paths) drawPaths(surface, snapshot, status, cutaway);
    if (layers["Sight lines"]) drawSightLines(surface, snapshot);
    drawEntities(surface, stage, snapshot, cutaway);
    drawGraceTimers(surface, snapshot, status);
    effects.draw(surface, stage.cast.game, snapshot, cutaway);
    const chosen = snapshot.entities.get(this.chosenId ?? -1);
    if (!chosen) return;
    const radius = bodyRadius(surface, stage, chosen);
    const around = chosen.kind === "game" ? radius + surface.metres(8) : 2.4 * radius;
    surface.ring(chosen, around, { colour: COLOUR.crew, px: 2 });
  }

  private listChoices(scene: Scene): void {
    const named = (kind: Entity["kind"]) =>
      ofKind(scene.snapshot, kind)
        .slice(0, MOST_LISTED)
        .map(({ id }) => ({ id, text: nameOf(scene, id) }));
    this.list(this.players, named("player"));
    this.list(
      this.members,
      scene.status.enemies.slice(0, MOST_LISTED).map(({ id, type }) => ({ id, text: `${type} ${id}` })),
    );
    this.list(this.things, named("game"));
  }

  private describeChosen(scene: Scene): void {
    const { stage, snapshot, status } = scene;
    const chosen = snapshot.entities.get(this.chosenId ?? -1);
    const readings = readingsOf(stage.cast.game, chosen, snapshot.tick);
    refill(this.fields, readings, () => [fieldFacts(readings)]);
    if (!chosen || chosen.kind === "enemy") return this.explainEnemy(stage, status);
    const [name, height] = [nameOf(scene, chosen.id), describeHeight(stage.map, chosen.y)];
    if (chosen.kind === "player") {
      const told = [name, height, describeMove(chosen)] as const;
      refill(this.why, told, () => describePlayer(...told));
    } else {
      const told = [name, chosen, height, nameOf(scene, chosen.source)] as const;
      refill(this.why, told, () => describeThing(...told));
    }
  }

  /** The game's own, newest first. */
  private listCues(scene: Scene): void {
    const { game } = scene.stage.cast;
    const shown = scene.effects.gameCues.filter(({ tick }) => tick <= scene.snapshot.tick).reverse();
    this.timeline.hidden = !game?.cues.length;
    refill(this.cues, shown, () =>
      shown.map(({ tick, cue }) => {
        const declared = declaredCue(game, cue);
        const [source, target] = [nameOf(scene, cue.source), nameOf(scene, cue.target)];
        const details = [source && `by ${source}`, target && `on ${target}`, cue.amount].filter(Boolean);
        return el(
          "li",
          {},
          el("time", { text: `tick ${tick} ` }),
          el("bdi", { text: declared ? labelOf(declared) : String(cue.kind) }),
          el("small", { text: ` ${details.join(", ")}` }),
        );
      }),
    );
  }

  private explainEnemy({ map }: Stage, { enemies, squads }: SessionStatus): void {
    const chosen = enemies.find(({ id }) => id === this.chosenId);
    const hint = this.chosenId
      ? `Number ${this.chosenId} is not alive, or not there. Click another.`
      : "Click an enemy or a player, here or on the map.";
    // Where members choose alone, each leads a squad of its own.
    const squad =
      squads.find(({ leader }) => leader === chosen?.id) ?? squads.find(({ pack }) => pack === chosen?.pack);
    const objective = squad?.objective;
    refill(this.why, [chosen ?? hint, objective], () =>
      chosen ? explain(chosen, objective, describeHeight(map, chosen.position?.y ?? 0)) : [note(hint)],
    );
  }

  private list(chips: HTMLElement, listed: { id: number; text: string }[]): void {
    refill(chips, [listed.map(({ id, text }) => [id, text]), this.chosenId], () =>
      listed.map(({ id, text }) =>
        button(
          { text, "data-key": String(id), class: id === this.chosenId ? "chosen" : "" },
          () => (this.chosenId = id),
        ),
      ),
    );
  }

  /** Of two that are drawn in one place, it takes the one on the storey that is shown. */
  private pick(click: MouseEvent): void {
    if (!this.scene) return;
    const { stage, snapshot } = this.scene;
    const [at, reach] = [this.surface.toWorld(click), this.surface.metres(PICK_PX) + 1];
    const cost = (entity: Entity): number => {
      const away = distance(entity, at);
      return away > reach ? Infinity : away + (stage.map.storeyAt(entity.y) === this.storeys.shown ? 0 : 1);
    };
    const candidates = CHOOSABLE.flatMap((kind) => ofKind(snapshot, kind));
    const nearest = cheapest(candidates, cost);
    this.chosenId = nearest?.id ?? this.chosenId;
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

/** Empty for an entity that is not there. */
function nameOf({ stage, snapshot }: Scene, id: number): string {
  const entity = id ? snapshot.entities.get(id) : undefined;
  if (!entity || entity.kind === "session") return "";
  if (entity.kind === "player") return memberOf(snapshot, entity)?.name ?? `seat ${id - 1}`;
  return `${titleOf(stage.cast, entity)} ${id}`;
}

function caption({ stage, snapshot }: Scene): string {
  const { levels } = stage.cast;
  const where = `Stage ${stage.index + 1} of ${levels.length}: ${levels[stage.index]}`;
  const when = `${minutes(snapshot.tick / TICKS_PER_SECOND)}, tick ${Math.floor(snapshot.tick)}`;
  return [where, snapshot.run.phase.toLowerCase(), when].join(" · ");
}
