import type { Frame, PlayerInput } from "generated/api";
import { MS_PER_TICK } from "../api/session";
import { moved, type Point } from "../map/geometry";
import { type Entity, memberOf, ofKind, type Snapshot } from "../session/frames";
import type { Stage } from "../session/stages";
import { aimAt } from "./aim";
import type { Controls } from "./controls";
import { Ground } from "./ground";
import { carriedWeapons } from "./hud";
import type { Peer } from "./peer";
import { Prediction } from "./prediction";

const STILL: Point = { x: 0, z: 0 };
const MOST_FRAME_MS = 250;

/** Turns the controls into one input a tick, and says where the own player is to be drawn. */
export class Pilot {
  private prediction: Prediction | undefined;
  /** How much of the current tick has passed, and the movement in that part of it. */
  private tickShare = 0;
  private moveSoFar = STILL;
  private steeredAtMs = 0;

  constructor(private readonly controls: Controls) {}

  get delayMs(): number {
    return this.prediction?.delayMs ?? 0;
  }

  /** The server has dropped the inputs that were on their way. */
  restart(): void {
    this.prediction = undefined;
  }

  confirm(frame: Frame, snapshot: Snapshot, self: Entity): void {
    this.prediction?.reconcile(self, frame.lastInput, ofKind(snapshot, "cover"), performance.now());
  }

  /** `self` is from the latest frame, and `seen` is what is on the screen. */
  steer(peer: Peer, stage: Stage, self: Entity, seen: Snapshot, pointer: Point, nowMs: number): Entity {
    const prediction = (this.prediction ??= new Prediction(new Ground(stage), self));
    if (prediction.ground.stage !== stage) prediction.ground = new Ground(stage);
    const elapsedMs = Math.min(nowMs - this.steeredAtMs, MOST_FRAME_MS);
    this.steeredAtMs = nowMs;

    const moves = this.finishTicks(
      self.down || seen.run.results ? STILL : this.controls.direction(),
      elapsedMs,
    );
    const aim = aimAt(pointer, prediction.shown(STILL, 0), ofKind(seen, "enemy"), stage.cast);
    const carried = carriedWeapons(stage, memberOf(seen, self));
    this.controls.slot = Math.min(this.controls.slot, carried.length - 1);
    const inputs = moves.map((move): Omit<PlayerInput, "sequence"> => ({
      ...{
        moveX: move.x,
        moveZ: move.z,
        aim,
        buttons: this.controls.takeButtons(),
        weapon: carried[this.controls.slot] ?? 0,
      },
      ...{ viewedTick: Math.floor(seen.tick), viewedFraction: seen.tick % 1 },
    }));
    if (inputs.length > 0) for (const input of peer.send(inputs)) prediction.apply(input, nowMs);
    return { ...self, ...prediction.shown(this.moveSoFar, elapsedMs), yaw: Math.atan2(aim.x, aim.z) };
  }

  /** A tick's move is the mean of what was held during it, so what was drawn meanwhile is never taken back. */
  private finishTicks(direction: Point, elapsedMs: number): Point[] {
    const moves: Point[] = [];
    let left = elapsedMs / MS_PER_TICK;
    while (this.tickShare + left >= 1) {
      moves.push(moved(this.moveSoFar, direction, 1 - this.tickShare));
      left -= 1 - this.tickShare;
      [this.moveSoFar, this.tickShare] = [STILL, 0];
    }
    this.moveSoFar = moved(this.moveSoFar, direction, left);
    this.tickShare += left;
    return moves;
  }
}
