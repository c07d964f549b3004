import { type Frame, type PlayerInput, PlayerInput_Button, type StageInfo } from "generated/api";
import { MS_PER_TICK } from "../api/session";
import type { State } from "../controller";
import { distance, minus, moved, type Point } from "../map/geometry";
import { type Entity, memberOf, type Snapshot, type Stance } from "../session/frames";
import type { Stage } from "../session/stages";
import { aimAt } from "./aim";
import type { Controls } from "./controls";
import { carriedWeapons } from "./hud";
import { type Movement, NavmeshMovement, type Pose, poseOf, type Steering } from "./movement";
import type { Peer } from "./peer";
import { Prediction } from "./prediction";
import { RulesOfStages } from "./stage_rules";

const STILL: Point = { x: 0, z: 0 };
const MOST_FRAME_MS = 250;

function confirmedPose({ ownMotion }: Snapshot, { x, y, z }: Entity): Pose {
  return ownMotion ? poseOf(ownMotion) : { x, y, z };
}

function stanceOf({ crouched, airborne, sprinting, dashLeft, climbing }: State): Stance {
  return { crouched, airborne, sprinting, dashing: dashLeft > 0, onLadder: climbing };
}

/** What the player has before it. */
export interface Situation {
  stage: Stage;
  latest: Snapshot;
  /** From `latest`. */
  self: Entity;
  /** What is on the screen. */
  seen: Snapshot;
  pointer: Point;
}

/** Turns the controls into one input a tick, and says where the own player is to be drawn. */
export class Pilot {
  /** Of the stage, in a game with [movement], once it has come. */
  info: StageInfo | undefined;
  /** As last drawn. */
  pose: Pose | undefined;
  private prediction: Prediction | undefined;
  private readonly rules: RulesOfStages;
  private readonly navmeshes = new WeakMap<Stage, NavmeshMovement>();
  /** How much of the current tick has passed, and the movement in that part of it. */
  private tickShare = 0;
  private moveSoFar = STILL;
  private steeredAtMs = 0;
  private stunnedUntilTick = 0;
  private lastInput: PlayerInput | undefined;

  constructor(
    private readonly controls: Controls,
    ticket: string,
  ) {
    this.rules = new RulesOfStages(ticket);
  }

  get delayMs(): number {
    return this.prediction?.delayMs ?? 0;
  }

  get worstCorrectionM(): number {
    return this.prediction?.worstCorrectionM ?? 0;
  }

  /** The server has dropped the inputs that were on their way. */
  restart(): void {
    this.prediction = this.pose = this.lastInput = undefined;
    this.stunnedUntilTick = 0;
  }

  confirm(frame: Frame, snapshot: Snapshot, self: Entity): void {
    this.controls.hasMovement = snapshot.ownMotion !== undefined;
    for (const { kind, target, amount, ticksAgo } of frame.cues) {
      if (kind === "STUN" && target === self.id)
        this.stunnedUntilTick = Math.max(this.stunnedUntilTick, frame.tick - ticksAgo + amount);
    }
    this.prediction?.reconcile(confirmedPose(snapshot, self), frame.lastInput, snapshot, performance.now());
  }

  /** A page that is not drawn sends no inputs, so the game would take its buttons for held all that time. */
  letGoIfUnseen(peer: Peer, nowMs: number): void {
    if (!this.lastInput?.gameButtons || !this.pose || nowMs - this.steeredAtMs <= MOST_FRAME_MS) return;
    const input = { ...this.lastInput, ...resting(this.pose), viewedTick: 0, viewedFraction: 0 };
    this.send(peer, [{ ...input, gameButtons: this.controls.takeGameButtons() }], nowMs);
  }

  steer(peer: Peer, situation: Situation, nowMs: number): Entity {
    const { controls } = this;
    const { stage, latest, self, seen, pointer } = situation;
    const prediction = (this.prediction ??= new Prediction(confirmedPose(latest, self), latest));
    prediction.use(this.movementOn(stage, latest));
    const elapsedMs = Math.min(nowMs - this.steeredAtMs, MOST_FRAME_MS);
    this.steeredAtMs = nowMs;

    const from = this.pose ?? confirmedPose(latest, self);
    const eyeHeight =
      (from.motion?.crouched && this.info?.player.crouchEyeHeight) || stage.cast.playerEyeHeight;
    const aim = aimAt(pointer, { ...self, ...from }, eyeHeight, seen, stage);
    const carried = carriedWeapons(stage, memberOf(seen, self));
    controls.slot = Math.min(controls.slot, carried.length - 1);
    // An input that is sent now is applied that much later than the latest frame.
    const isStunned = latest.tick + this.delayMs / MS_PER_TICK < this.stunnedUntilTick;
    const steering = (move: Point, buttons: number): Steering =>
      self.down || seen.run.results || isStunned ? resting(from) : steeringOf(move, buttons, from, pointer);
    const inputs = this.finishTicks(controls.direction(), elapsedMs).map(
      (move): Omit<PlayerInput, "sequence"> => ({
        ...steering(move, controls.takeButtons()),
        ...{ aim, weapon: carried[controls.slot] ?? 0, gameButtons: controls.takeGameButtons() },
        ...{ viewedTick: Math.floor(seen.tick), viewedFraction: seen.tick % 1 },
      }),
    );
    if (inputs.length > 0) this.send(peer, inputs, nowMs);

    const meanMove = moved(STILL, this.moveSoFar, 1 / (this.tickShare || 1));
    const underWay = steering(meanMove, controls.buttons());
    const { x, y, z, motion } = (this.pose = prediction.shown(underWay, this.tickShare, elapsedMs));
    return {
      ...self,
      x,
      y,
      z,
      yaw: Math.atan2(aim.x, aim.z),
      stance: motion ? stanceOf(motion) : self.stance,
    };
  }

  private send(peer: Peer, inputs: Omit<PlayerInput, "sequence">[], nowMs: number): void {
    for (const input of peer.send(inputs)) {
      this.prediction?.apply(input, nowMs);
      this.lastInput = input;
    }
  }

  private movementOn(stage: Stage, { ownMotion, run }: Snapshot): Movement | undefined {
    if (run.results) return undefined; // The server moves nobody any more.
    if (ownMotion) {
      const { info, movement } = this.rules.get(stage.index);
      this.info = info;
      return movement;
    }
    if (!this.navmeshes.has(stage)) this.navmeshes.set(stage, new NavmeshMovement(stage));
    return this.navmeshes.get(stage);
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

/** A player who cannot act stays as low as it is, and lets go of a ladder. */
function resting({ motion }: Pose): Steering {
  const { CROUCH, JUMP } = PlayerInput_Button;
  return { moveX: 0, moveZ: 0, buttons: (motion?.crouched ? CROUCH : 0) | (motion?.airborne ? JUMP : 0) };
}

function steeringOf(move: Point, buttons: number, from: Pose, pointer: Point): Steering {
  const dashes = from.motion && buttons & PlayerInput_Button.DASH && move.x === 0 && move.z === 0;
  // A dash with no move goes toward the pointer. A move this short is no walk, should the dash be refused.
  const { x, z } = dashes ? moved(STILL, minus(pointer, from), 0.001 / (distance(pointer, from) || 1)) : move;
  return { moveX: Math.fround(x), moveZ: Math.fround(z), buttons };
}
