import type { GetClockReply, Int64 } from "generated/api";
import { clamp } from "../map/geometry";

/** The server's raid clock, run on from its last reading. */
export class RaidClock {
  /** False while the server is out of reach, when nobody can tell whether its clock runs or stands. */
  known = false;
  private scale = 1;
  private readMs = 0;
  private readAt = 0;

  set({ nowMs, timeScale }: GetClockReply): void {
    [this.readMs, this.scale, this.readAt, this.known] = [Number(nowMs), timeScale, performance.now(), true];
  }

  /** Holds it until the next reading. */
  stop(): void {
    [this.readMs, this.known] = [this.now(), false];
  }

  now(): number {
    return this.readMs + (this.known ? (performance.now() - this.readAt) * this.scale : 0);
  }

  /** How long a person waits for a span of the raid clock. */
  realSeconds(spanMs: number): number {
    return spanMs / 1000 / this.scale;
  }

  /** How much of the time between two readings has passed. */
  share(from: Int64, until: Int64): number {
    return clamp((this.now() - Number(from)) / (Number(until) - Number(from) || 1), 0, 1);
  }
}
