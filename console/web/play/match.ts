import type { Frame, LootStack, Party, RunState, Welcome } from "generated/api";
import { isReason } from "../api/retry";
import type { Hideout } from "../city/hideout";
import { drawLinks } from "../map/draw_links";
import { clamp, distance, moved, type Point } from "../map/geometry";
import { COLOUR } from "../map/palette";
import { StoreyPicker } from "../map/storey_picker";
import { Surface } from "../map/surface";
import { catalog } from "../session/catalog";
import { drawEntities, drawSightLines } from "../session/draw_entities";
import { goalPlaces } from "../session/draw_goals";
import { Effects } from "../session/effects";
import { type Entity, ofKind, type Snapshot } from "../session/frames";
import { Cutaway, describeHeight, describeMove, followed } from "../session/heights";
import { type Stage, Stages } from "../session/stages";
import { Timeline } from "../session/timeline";
import { intentTag } from "../session/why";
import { actionButton } from "../ui/action";
import { askFirst } from "../ui/dialog";
import { checkbox, el, facts, note, refill, section, setText } from "../ui/dom";
import { sentence } from "../ui/words";
import { Chat } from "./chat";
import { Controls, describeControls } from "./controls";
import { isScriptFault } from "./endings";
import { bindButtons } from "./game_keys";
import { describeGoal } from "./hud";
import { Overlays } from "./overlays";
import { partyStatus, publicFields } from "./party_list";
import { type Ending, Peer } from "./peer";
import { Pilot } from "./pilot";
import { drawPointer, Pings } from "./pings";
import { describePayment, readPay, resultSheet } from "./results";
import type { Seat } from "./seat";
import { describeWait, waitingRoom } from "./waiting_room";

/** How much of the level fits across the shorter side of the screen. */
const VIEW_M = 40;
const NOTICE_DELAY_MS = 500;
/** Every stage ends with a wait for the ledger, which is worth showing only if it is unusually long. */
const OUTCOME_NOTICE_DELAY_MS = 2000;

export const LINK_LABEL = "Bad link: 75 ms ± 15 ms and 1% loss, each way";

export interface MatchListener {
  /** After the first frame. */
  seated(): void;
  /** Its `seat` has changed. */
  amended(): void;
  /** With no ending, the player left. */
  ended(ending?: Ending): void;
}

/** A session that the person plays in. */
export class Match {
  readonly root: HTMLElement;
  /** Whether the run has been won or lost. One that ends otherwise claims neither: its farewell says why. */
  over = false;
  private readonly surface = new Surface();
  private readonly controls = new Controls(this.surface.canvas, {
    chat: () => this.chat.focus(),
    ping: () => this.ping(),
  });
  private readonly storeys = new StoreyPicker(this.controls.released.signal);
  private readonly pilot: Pilot;
  private readonly effects = new Effects();
  private readonly stages: Stages;
  private readonly peer: Peer;
  private timeline = new Timeline();
  private sightLines = true;
  private ended = false;
  private noticeSinceMs: number | undefined;
  private readonly pings = new Pings();
  private readonly chat: Chat = new Chat({
    command: (command, refused) => this.peer.command(command, refused),
    isFighting: () => this.peer.latest?.run.phase === "PLAYING",
  });
  /** A new stream tells the latest lines of chat again. */
  private lastMessage = 0;
  /** As the last frame had it, also once the stream has ended. */
  private run: RunState | undefined;
  /** What the ledger paid for the run that is over, once it has said. */
  private paid: LootStack[] | undefined;

  private readonly goal = el("p", { id: "goal", class: "banner", text: "Joining." });
  private readonly overlays = new Overlays();
  private readonly results = el("div", { id: "results", class: "overlay" });
  private readonly pause = el("div", { id: "pause-notice", class: "overlay" });
  private readonly delay = el("span", { id: "delay" });
  private readonly place = el("span", { id: "place" });
  private readonly height = el("span", { id: "height" });
  private readonly stance = el("span", { id: "stance" });
  private readonly correction = el("span", { id: "correction" });
  private readonly help = el("div", { id: "help" }, describeControls());
  private readonly map = el(
    "div",
    { class: "map aiming" },
    this.surface.canvas,
    this.storeys.root,
    ...this.overlays.parts,
    this.results,
    this.pause,
  );
  private readonly room = el("div", { id: "waiting-room", class: "lobby", hidden: "" });
  private readonly members = el("div", { id: "party" });
  private readonly partySection = section("Party", this.members);

  constructor(
    public seat: Seat,
    private readonly hideout: Hideout,
    private readonly listener: MatchListener,
  ) {
    this.stages = new Stages(seat.admission.ticket);
    this.pilot = new Pilot(this.controls, seat.admission.ticket);
    this.peer = new Peer(seat, {
      welcomed: (welcome) => this.bindKeys(welcome),
      frame: (frame, snapshot, fresh) => this.take(frame, snapshot, fresh),
      ended: (ending) => this.end(ending),
    });
    const stage = el("div", { class: "stage" }, this.goal, this.map, this.room);
    this.root = el("div", { class: "view" }, stage, this.sidebar());
  }

  draw(nowMs: number): void {
    const { latest } = this.peer;
    const pause = this.whyPaused(nowMs);
    refill(this.pause, pause, () => [pause && el("div", { class: "sheet" }, el("h3", { text: pause }))]);
    if (pause) setText(this.goal, pause);
    this.drawResults();
    if (!latest) return;
    const waiting = latest.run.phase === "WAITING" && latest.party?.readyUp ? latest.party : undefined;
    this.map.hidden = this.partySection.hidden = Boolean(waiting);
    this.room.hidden = !waiting;
    const goal = waiting ? this.drawWaitingRoom(waiting) : this.drawFight(latest, nowMs);
    if (goal && !pause) setText(this.goal, goal);
  }

  amend(change: Partial<Seat>): void {
    this.seat = { ...this.seat, ...change };
    this.listener.amended();
  }

  leave(): void {
    if (this.ended) this.listener.ended();
    else this.peer.leave();
  }

  /** Returns what the banner is to say. */
  private drawWaitingRoom(party: Party): string {
    const { peer, seat, hideout } = this;
    const changeLoadout = (loadoutId: string): void =>
      this.joinAgain({ player: seat.player && { ...seat.player, loadoutId } });
    refill(this.room, [party, this.run?.owner, catalog.revision, hideout.holdings.loadoutIds], () => [
      waitingRoom({ party, peer, seat, hideout, changeLoadout }),
    ]);
    return describeWait(party);
  }

  /** Returns what the banner is to say, or nothing while there is nothing to draw. */
  private drawFight(latest: Snapshot, nowMs: number): string {
    const { peer } = this;
    const seen = this.timeline.sample(nowMs);
    const stage = seen && this.stages.get(seen.run.stage);
    const confirmed = latest.entities.get(peer.entityId);
    if (!seen || !stage || !confirmed || latest.run.stage !== stage.index) return "";

    const pointer = this.pointedAt(confirmed);
    const situation = { stage, latest, self: confirmed, seen, pointer };
    const self = this.pilot.steer(peer, situation, nowMs);
    this.storeys.update(stage.map, followed(self));
    this.paint(stage, { ...seen, entities: new Map(seen.entities).set(self.id, self) }, self, nowMs);
    this.describeSelf(stage, latest, self);
    this.overlays.update({ ...situation, self }, this.controls, this.pilot);
    const players = ofKind(latest, "player").map(({ id, health, shield, down }) => [
      ...[health, shield, down],
      publicFields(stage, latest, id - 1, peer),
    ]);
    refill(this.members, [latest.party, latest.run.owner, players, catalog.revision], () =>
      partyStatus(stage, latest, peer),
    );
    return describeGoal(stage, seen, self);
  }

  private describeSelf(stage: Stage, latest: Snapshot, self: Entity): void {
    const { delayMs, worstCorrectionM, info } = this.pilot;
    setText(this.delay, `${Math.round(delayMs)} ms`);
    setText(this.correction, `${Math.round(1000 * worstCorrectionM)} mm`);
    setText(this.place, `${self.x.toFixed(1)}, ${self.z.toFixed(1)}`);
    setText(this.height, describeHeight(stage.map, self.y));
    setText(this.stance, describeMove(self) || "standing");
    const awaitsMoves = latest.ownMotion !== undefined && !info;
    this.help.ariaBusy = String(awaitsMoves);
    if (info) this.listControls();
  }

  /** They are listed at once, in the moment that the party appears above them, so nothing moves later. */
  private bindKeys(welcome: Welcome): void {
    this.controls.gameKeys.bindings = bindButtons(welcome);
    this.listControls();
  }

  private listControls(): void {
    const listed = [this.pilot.info?.movement, this.controls.gameKeys.bindings] as const;
    refill(this.help, listed, () => [describeControls(...listed)]);
  }

  private drawResults(): void {
    const { run, paid, seat, hideout, peer } = this;
    const { player, encounter } = seat;
    // An encounter is played for its crew, so it is no news that it paid nothing.
    const worthTelling = player && paid && (paid.length > 0 || !encounter);
    const payment = worthTelling ? describePayment(paid, player.playerId, hideout) : "";
    refill(this.results, [run, payment, this.ended], () => [
      run && this.over && resultSheet(run, { seat, peer, payment, leave: () => this.leave() }),
    ]);
  }

  private pointedAt(self: Point): Point {
    const { pointer } = this.controls;
    return pointer ? this.surface.toWorld(pointer) : moved(self, { x: 0, z: -9 });
  }

  private ping(): void {
    const self = this.peer.latest?.entities.get(this.peer.entityId);
    if (!self) return;
    const at = this.pointedAt(self);
    const map = this.stages.get(this.run?.stage ?? 0)?.map;
    const position = map?.onFloor(at, this.storeys.shown) ?? { ...at, y: self.y };
    this.chat.showProblem("");
    this.peer.command({ kind: "PING", position }, (why) => this.chat.showProblem(why));
  }

  /** Why what is on the screen is not being played, or nothing. */
  private whyPaused(nowMs: number): string {
    if (this.over) return "";
    if (this.peer.lost) return "The server cannot be reached. Trying to return to your seat.";
    const notice = this.peer.latest?.run.notice;
    if (!notice) return "";
    const delayMs = isReason(notice.reason, "OUTCOME_PENDING") ? OUTCOME_NOTICE_DELAY_MS : NOTICE_DELAY_MS;
    return nowMs - (this.noticeSinceMs ?? nowMs) > delayMs ? sentence(notice.message) : "";
  }

  private async quit(): Promise<void> {
    const cost =
      "Once the fight has begun, giving up fails the encounter, and the crew takes casualties, unless a friend fights on.";
    const stillHolds = (): boolean => this.seat.encounter && !this.over && !this.ended;
    const question = { title: "Give up the encounter?", cost, action: "Give up", stillHolds };
    if (!stillHolds() || (await askFirst(question))) this.leave();
  }

  private joinAgain(change: Partial<Seat>): void {
    this.amend(change);
    if (!this.ended) this.peer.joinAgain(this.seat);
  }

  private paint(stage: Stage, snapshot: Snapshot, self: Entity, nowMs: number): void {
    const { surface } = this;
    surface.centre = self;
    surface.pxPerM = clamp(Math.min(surface.width, surface.height) / VIEW_M, 8, 40);
    surface.begin();
    const cutaway = new Cutaway(stage.map, this.storeys.shown);
    stage.map.draw(surface, cutaway.storey);
    drawLinks(surface, stage.map, cutaway.storey);
    if (this.sightLines) drawSightLines(surface, snapshot);
    for (const core of ofKind(snapshot, "core")) drawPointer(surface, self, core, COLOUR.amber);
    for (const { at, radius } of goalPlaces(snapshot)) {
      if (distance(at, self) > radius) drawPointer(surface, self, at, COLOUR.amber);
    }
    drawEntities(surface, stage, snapshot, cutaway, self.id);
    this.effects.draw(surface, stage.cast.game, snapshot, cutaway);
    this.pings.draw(surface, self, cutaway, nowMs);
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
    this.pilot.letGoIfUnseen(this.peer, performance.now());
    for (const message of frame.messages.filter(({ number }) => number > this.lastMessage)) {
      this.lastMessage = message.number;
      this.chat.add(message, message.seat === this.peer.entityId - 1);
      this.pings.add(message, performance.now());
    }
    this.takeRun(snapshot.run);
  }

  private takeRun(run: RunState): void {
    const { player } = this.seat;
    const wasOver = this.over && this.run?.epoch === run.epoch;
    if (run.phase === "PLAYING" && this.run?.phase !== "PLAYING") this.chat.leaveIfEmpty();
    this.run = run;
    this.noticeSinceMs = run.notice && (this.noticeSinceMs ?? performance.now());
    this.over = ["VICTORY", "DEFEAT"].includes(run.phase);
    if (wasOver) return;
    this.paid = undefined;
    if (!this.over || !player) return;
    void readPay(player.playerId, this.peer.sessionId, run.epoch).then((paid) => {
      if (this.run?.epoch === run.epoch) this.paid = paid;
    });
  }

  /** If the server closes a session that is over, its results stay up until the player has read them. */
  private end(ending?: Ending): void {
    this.controls.release();
    this.ended = true;
    const isNews = ending && (isReason(ending.reason, "KICKED", "SUPERSEDED") || isScriptFault(ending));
    if (!ending || !this.over || isNews) this.listener.ended(ending);
  }

  private sidebar(): HTMLElement {
    const link = checkbox("link", LINK_LABEL, this.seat.laggy, (laggy) => this.joinAgain({ laggy }));
    const intents = facts([
      [intentTag({ intent: "advance" }), "Moves on what it remembers"],
      [intentTag({ intent: "engage" }), "Its pack sees a player"],
      [intentTag({ intent: "cover_grace" }), "Lost sight, and holds still"],
    ]);
    const lines = checkbox("sight", "Show who sees whom", true, (on) => (this.sightLines = on));
    const quit = this.seat.encounter ? "Give up" : "Leave";
    return el(
      "aside",
      {},
      el(
        "div",
        { class: "heading" },
        el("h3", { text: this.seat.title }),
        actionButton({ id: "leave", class: "small", text: quit }, () => this.quit()),
      ),
      this.partySection,
      section("Chat", this.chat.root),
      section("Controls", this.help),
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
          ["Largest correction", this.correction],
          ["Position", this.place],
          ["Height", this.height],
          ["Stance", this.stance],
        ]),
      ),
    );
  }
}
