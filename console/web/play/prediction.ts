import type { PlayerInput } from "generated/api";
import { between, distance, minus, moved, type Point } from "../map/geometry";
import type { Snapshot } from "../session/frames";
import type { Movement, Pose, Steering } from "./movement";

const NOWHERE: Point = { x: 0, z: 0 };
/** A correction larger than this is a change of place, and is not smoothed. */
const TELEPORT_M = 3;
const SMOOTHING_MS = 90;

/** Moves the own player at once, and keeps that in line with what the server then says. */
export class Prediction {
  /** From an input to the frame that shows it, smoothed. */
  delayMs = 0;
  /** The furthest that a frame has moved the player from where it was predicted, but for changes of place. */
  worstCorrectionM = 0;
  /** Without one, the player is shown where the server last had it. */
  private movement: Movement | undefined;
  private pose: Pose;
  private error = NOWHERE;
  private lastSequence = 0;
  private unconfirmed: { input: PlayerInput; sentAtMs: number }[] = [];

  constructor(
    private confirmed: Pose,
    private snapshot: Snapshot,
  ) {
    this.pose = confirmed;
  }

  /** For each frame, with that of the stage. */
  use(movement: Movement | undefined): void {
    if (movement === this.movement) return;
    this.movement = movement;
    this.replay();
  }

  apply(input: PlayerInput, nowMs: number): void {
    this.unconfirmed.push({ input, sentAtMs: nowMs });
    this.lastSequence = input.sequence;
    this.pose = this.after(this.pose, input, input.sequence);
  }

  /** Starts again from where the server has the player, with the inputs that it has not applied yet. */
  reconcile(confirmed: Pose, lastInput: number, snapshot: Snapshot, nowMs: number): void {
    const answered = this.unconfirmed.find(({ input }) => input.sequence === lastInput);
    if (answered) this.delayMs += (nowMs - answered.sentAtMs - this.delayMs) * (this.delayMs ? 0.1 : 1);
    this.unconfirmed = this.unconfirmed.filter(({ input }) => input.sequence > lastInput);
    if (snapshot.run.stage !== this.snapshot.run.stage) this.movement = undefined;
    [this.confirmed, this.snapshot] = [confirmed, snapshot];

    const before = this.pose;
    this.replay();
    const correctionM = Math.hypot(distance(before, this.pose), before.y - this.pose.y);
    if (this.movement && correctionM <= TELEPORT_M)
      this.worstCorrectionM = Math.max(this.worstCorrectionM, correctionM);
    this.error =
      distance(before, this.pose) > TELEPORT_M ? NOWHERE : moved(this.error, minus(before, this.pose));
  }

  /** Where to draw the player, a share of the way through a tick in which it has been steered so. */
  shown(steering: Steering, share: number, elapsedMs: number): Pose {
    this.error = moved(NOWHERE, this.error, Math.exp(-elapsedMs / SMOOTHING_MS));
    const { pose } = this;
    const next = this.after(pose, steering, this.lastSequence + 1);
    const at = moved(between(pose, next, share), this.error);
    return { ...at, y: pose.y + (next.y - pose.y) * share, motion: pose.motion };
  }

  private replay(): void {
    this.movement?.see(this.snapshot);
    this.pose = this.confirmed;
    for (const { input } of this.unconfirmed) this.pose = this.after(this.pose, input, input.sequence);
  }

  private after(from: Pose, steering: Steering, sequence: number): Pose {
    return this.movement?.step(from, steering, sequence) ?? from;
  }
}
