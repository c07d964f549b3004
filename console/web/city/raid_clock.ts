import type { ClockReading, Int64 } from "../api/raid";
import { clamp } from "../map/geometry";

/** The server's raid clock, run on from its last reading. */
export class RaidClock {
  scale = 1;
  private readMs = 0;
  private readAt = performance.now();

  set({ nowMs, timeScale }: ClockReading): void {
    [this.readMs, this.scale, this.readAt] = [Number(nowMs), timeScale, performance.now()];
  }

  /** The raid clock stands still while its service is down. */
  stop(): void {
    if (this.scale > 0) this.set({ nowMs: String(this.now()), timeScale: 0 });
  }

  now(): number {
    return this.readMs + (performance.now() - this.readAt) * this.scale;
  }

  /** How long a person waits for a span of the raid clock. */
  realSeconds(spanMs: number): number {
    return spanMs / 1000 / (this.scale || 1);
  }

  /** How much of the time between two readings has passed. */
  share(from: Int64, until: Int64): number {
    return clamp((this.now() - Number(from)) / (Number(until) - Number(from) || 1), 0, 1);
  }
}
