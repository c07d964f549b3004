import type { Frame, RunState } from "generated/api";
import type { BotOrder } from "../api/console";
import type { Admission } from "../api/session";
import { clamp, distance, minus, moved } from "../map/geometry";
import { COLOUR } from "../map/palette";
import { Surface } from "../map/surface";
import { drawEntities, drawSightLines } from "../session/draw_entities";
import { Effects } from "../session/effects";
import { type Entity, ofKind, type Snapshot } from "../session/frames";
import { type Stage, Stages } from "../session/stages";
import { Timeline } from "../session/timeline";
import { intentTag } from "../session/why";
import { actionButton } from "../ui/action";
import { showError } from "../ui/alerts";
import { askFirst } from "../ui/dialog";
import { button, checkbox, type Child, el, facts, note, refill, section, setText } from "../ui/dom";
import { sentence } from "../ui/words";
import { Controls, describeControls } from "./controls";
import { describeGoal, scoreboard, vitals } from "./hud";
import { Peer } from "./peer";
import { Pilot } from "./pilot";

/** How much of the level fits across the shorter side of the screen. */
const VIEW_M = 40;
/** Every encounter ends with a notice that lasts a few ticks, which is not worth showing. */
const NOTICE_DELAY_MS = 500;

export const LINK_LABEL = "Bad link: 75 ms ± 15 ms and 1% loss, each way";

/** All that it takes to sit down again after the page is reloaded. */
export interface Seat {
  admission: Admission;
  playerKey: string;
  laggy: boolean;
  encounter: boolean;
  /** Until the server has taken the order. */
  botsToCome?: BotOrder;
}

export interface MatchListener {
  /** After the first frame. */
  seated(): void;
  switchedLink(laggy: boolean): void;
  /** `why` is empty if the player left. */
  ended(why: string): void;
}

/** A session that the person plays in. */
export class Match {
  readonly root: HTMLElement;
  /** Whether the run has been won or lost. One that ends otherwise claims neither: its farewell says why. */
  over = false;
  private readonly surface = new Surface();
  private readonly controls = new Controls(this.surface.canvas);
  private readonly pilot = new Pilot(this.controls);
  private readonly effects = new Effects();
  private readonly stages: Stages;
  private readonly peer: Peer;
  private timeline = new Timeline();
  private sightLines = true;
  private ended = false;
  private noNoticeAtMs = 0;

  private readonly goal = el("p", { id: "goal", class: "banner", text: "Joining." });
  private readonly vitals = el("div", { class: "legend vitals" });
  private readonly results = el("div", { id: "results", class: "overlay" });
  private readonly pause = el("div", { id: "pause-notice", class: "overlay" });
  private readonly delay = el("span", { id: "delay" });
  private readonly place = el("span", { id: "place" });

  constructor(
    private readonly seat: Seat,
    private readonly listener: MatchListener,
  ) {
    this.stages = new Stages(seat.admission.ticket);
    this.peer = new Peer(seat.admission, seat.playerKey, seat.laggy, {
      frame: (frame, snapshot, fresh) => this.take(frame, snapshot, fresh),
      ended: (why) => this.end(why),
    });
    const map = el(
      "div",
      { class: "map aiming" },
      this.surface.canvas,
      this.vitals,
      this.results,
      this.pause,
    );
    this.root = el("div", { class: "view" }, el("div", { class: "stage" }, this.goal, map), this.sidebar());
  }

  draw(nowMs: number): void {
    const { peer, surface } = this;
    const pause = this.whyPaused(nowMs);
    refill(this.pause, pause, () => [pause && el("div", { class: "sheet" }, el("h3", { text: pause }))]);
    if (pause) setText(this.goal, pause);
    const seen = this.timeline.sample(nowMs);
    const stage = seen && this.stages.get(seen.run.stage);
    const confirmed = peer.latest?.entities.get(peer.entityId);
    if (!seen || !stage || !confirmed || peer.latest?.run.stage !== stage.index) return;

    const pointer = this.controls.pointer
      ? surface.toWorld(this.controls.pointer)
      : moved(confirmed, { x: 0, z: -9 });
    const self = this.pilot.steer(peer, stage, confirmed, seen, pointer, nowMs);
    this.paint(stage, { ...seen, entities: new Map(seen.entities).set(self.id, self) }, self);
    if (!pause) setText(this.goal, describeGoal(stage, seen, self));
    setText(this.delay, `${Math.round(this.pilot.delayMs)} ms`);
    setText(this.place, `${self.x.toFixed(1)}, ${self.z.toFixed(1)}`);
    const { weapon } = this.controls;
    refill(this.vitals, [self.shield, self.health, weapon], () => vitals(stage, self, weapon));
  }

  leave(): void {
    if (this.ended) this.listener.ended("");
    else this.peer.leave();
  }

  /** Why what is on the screen is not being played, or nothing. */
  private whyPaused(nowMs: number): string {
    if (this.over) return "";
    if (this.peer.lost) return "The server cannot be reached. Trying to return to your seat.";
    const notice = this.peer.latest?.run.notice;
    return notice && nowMs - this.noNoticeAtMs > NOTICE_DELAY_MS ? sentence(notice.message) : "";
  }

  private async quit(): Promise<void> {
    const cost = "Once the fight has begun, giving up fails the encounter, and the crew takes casualties.";
    const stillHolds = (): boolean => this.seat.encounter && !this.over && !this.ended;
    const question = { title: "Give up the encounter?", cost, action: "Give up", stillHolds };
    if (!stillHolds() || (await askFirst(question))) this.leave();
  }

  private switchLink(laggy: boolean): void {
    this.listener.switchedLink(laggy);
    if (!this.ended) this.peer.switchLink(laggy);
  }

  private paint(stage: Stage, snapshot: Snapshot, self: Entity): void {
    const { surface } = this;
    surface.centre = self;
    surface.pxPerM = clamp(Math.min(surface.width, surface.height) / VIEW_M, 8, 40);
    surface.begin();
    stage.backdrop.draw(surface);
    if (this.sightLines) drawSightLines(surface, snapshot);
    for (const core of ofKind(snapshot, "core")) {
      const toward = (metres: number) => moved(self, minus(core, self), metres / distance(core, self));
      if (distance(core, self) > 6) surface.line([toward(2.4), toward(3.2)], { colour: COLOUR.amber, px: 3 });
    }
    drawEntities(surface, stage, snapshot, self.id);
    this.effects.draw(surface, snapshot);
  }

  private take(frame: Frame, snapshot: Snapshot, fresh: boolean): void {
    if (fresh) {
      this.timeline = new Timeline();
      this.pilot.restart();
      this.listener.seated();
    }
    this.timeline.add(snapshot, performance.now());
    this.effects.add(frame);
    const self = snapshot.entities.get(this.peer.entityId);
    if (self) this.pilot.confirm(frame, snapshot, self);
    for (const { command, reason, message } of frame.answers) if (command && reason) showError(message);
    if (!snapshot.run.notice) this.noNoticeAtMs = performance.now();
    this.over = ["VICTORY", "DEFEAT"].includes(snapshot.run.phase);
    refill(this.results, snapshot.run, () => [this.resultSheet(snapshot.run)]);
  }

  /** If the server closes a session that is over, its results stay up until the player has read them. */
  private end(why: string): void {
    this.controls.release();
    this.ended = true;
    if (!why || !this.over) this.listener.ended(why);
  }

  private resultSheet({ results, phase }: RunState): Child {
    if (!results || !this.over) return undefined;
    const won = phase === "VICTORY";
    const { encounter } = this.seat;
    const leave = button(
      { id: "done", class: "primary", text: encounter ? "Back to the city" : "Leave" },
      () => this.leave(),
    );
    return el(
      "div",
      { class: "sheet" },
      el("h3", { class: won ? "good" : "bad", text: won ? "Victory" : "Defeat" }),
      encounter &&
        el("p", { text: won ? "The crew passes the encounter." : "The crew fails the encounter." }),
      ...scoreboard(results, this.peer.participant),
      el(
        "div",
        { class: "buttons" },
        leave,
        !encounter && button({ text: "Play again" }, () => this.peer.command("RESET")),
      ),
    );
  }

  private sidebar(): HTMLElement {
    const link = checkbox("link", LINK_LABEL, this.seat.laggy, (laggy) => this.switchLink(laggy));
    const intents = facts([
      [intentTag({ intent: "advance" }), "Moves on what it remembers"],
      [intentTag({ intent: "engage" }), "Its pack sees a player"],
      [intentTag({ intent: "cover_grace" }), "Lost sight, and holds still"],
    ]);
    const lines = checkbox("sight", "Show who sees whom", true, (on) => (this.sightLines = on));
    const quit = this.seat.encounter ? "Give up the encounter" : "Leave";
    return el(
      "aside",
      {},
      section("Controls", describeControls()),
      section(
        "Enemies",
        intents,
        note("None attacks a player that it does not see itself. Try breaking the line."),
        lines,
      ),
      section(
        "Link",
        link,
        facts([
          ["Input to frame", this.delay],
          ["Position", this.place],
        ]),
      ),
      actionButton({ id: "leave", class: "wide", text: quit }, () => this.quit()),
    );
  }
}
