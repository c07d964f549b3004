import type { PlayerInput, Vector3 } from "generated/api";
import { TICKS_PER_SECOND } from "generated/constants";
import { distance, minus, moved, type Point } from "../map/geometry";
import type { Entity } from "../session/frames";
import type { Ground } from "./ground";

const NOWHERE: Point = { x: 0, z: 0 };
/** A correction larger than this is a change of place, and is not smoothed. */
const TELEPORT_M = 3;
const SMOOTHING_MS = 90;

/** Moves the own player at once, and keeps that in line with what the server then says. */
export class Prediction {
  /** From an input to the frame that shows it, smoothed. */
  delayMs = 0;
  private position: Vector3;
  private error = NOWHERE;
  private cover: Entity[] = [];
  private unconfirmed: { input: PlayerInput; sentAtMs: number }[] = [];

  constructor(
    public ground: Ground,
    start: Vector3,
  ) {
    this.position = start;
  }

  apply(input: PlayerInput, nowMs: number): void {
    this.unconfirmed.push({ input, sentAtMs: nowMs });
    this.position = this.after(this.position, { x: input.moveX, z: input.moveZ });
  }

  /** Starts again from where the server has the player, with the inputs that it has not applied yet. */
  reconcile(confirmed: Vector3, lastInput: number, cover: Entity[], nowMs: number): void {
    const answered = this.unconfirmed.find(({ input }) => input.sequence === lastInput);
    if (answered) this.delayMs += (nowMs - answered.sentAtMs - this.delayMs) * (this.delayMs ? 0.1 : 1);
    this.unconfirmed = this.unconfirmed.filter(({ input }) => input.sequence > lastInput);
    this.cover = cover;

    const before = this.position;
    this.position = this.unconfirmed.reduce(
      (at, { input }) => this.after(at, { x: input.moveX, z: input.moveZ }),
      confirmed,
    );
    this.error =
      distance(before, this.position) > TELEPORT_M
        ? NOWHERE
        : moved(this.error, minus(before, this.position));
  }

  /** Where to draw the player, with the movement of the tick that is under way. */
  shown(moveSoFar: Point, elapsedMs: number): Vector3 {
    this.error = moved(NOWHERE, this.error, Math.exp(-elapsedMs / SMOOTHING_MS));
    const at = this.after(this.position, moveSoFar);
    return { ...moved(at, this.error), y: at.y };
  }

  private after(from: Vector3, move: Point): Vector3 {
    const stride = moved(NOWHERE, move, this.ground.stage.cast.playerSpeed / TICKS_PER_SECOND);
    return move.x === 0 && move.z === 0 ? from : this.ground.step(from, stride, this.cover);
  }
}
