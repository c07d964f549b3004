import { MS_PER_TICK } from "../api/session";
import { between, clamp } from "../map/geometry";
import type { Entity, Snapshot } from "./frames";

// All in ticks.
const FRAME_GAP = 2.5;
const MOST_BUFFER = 9;
const MOST_DRIFT = 20;
const LATENESS_SAMPLES = 120;

function blend(from: Entity, to: Entity | undefined, share: number): Entity {
  if (!to) return from;
  const turn = Math.atan2(Math.sin(to.yaw - from.yaw), Math.cos(to.yaw - from.yaw));
  const y = from.y + (to.y - from.y) * share;
  return { ...from, ...between(from, to, share), y, yaw: from.yaw + turn * share };
}

/** Shows a stream of snapshots a little late, so that there are two to blend: later when they come unevenly. */
export class Timeline {
  private snapshots: Snapshot[] = [];
  /** For each recent frame, the local clock at its arrival less its tick. */
  private lateness: number[] = [];
  private behind = 0;
  private sampledAtMs = 0;

  add(snapshot: Snapshot, nowMs: number): void {
    this.snapshots = [...this.snapshots.slice(-2 * MOST_DRIFT), snapshot];
    this.lateness = [...this.lateness.slice(-LATENESS_SAMPLES), nowMs / MS_PER_TICK - snapshot.tick];
  }

  /** Its tick has a fraction. */
  sample(nowMs: number): Snapshot | undefined {
    const [oldest] = this.snapshots;
    if (!oldest) return undefined;
    const wanted = Math.min(Math.max(...this.lateness), Math.min(...this.lateness) + MOST_BUFFER) + FRAME_GAP;
    // Time runs up to 15% fast or slow until the delay is right, which nobody sees.
    const slack = (0.15 * (nowMs - this.sampledAtMs)) / MS_PER_TICK;
    const drift = wanted - this.behind;
    this.behind += Math.abs(drift) > MOST_DRIFT ? drift : clamp(drift, -slack, slack);
    this.sampledAtMs = nowMs;

    const tick = nowMs / MS_PER_TICK - this.behind;
    const from = this.snapshots.filter((snapshot) => snapshot.tick <= tick).pop() ?? oldest;
    const to = this.snapshots.find((snapshot) => snapshot.tick > tick);
    if (!to || to === from || to.run.stage !== from.run.stage || to.run.epoch !== from.run.epoch) return from;
    const share = (tick - from.tick) / (to.tick - from.tick);
    const entities = new Map(
      [...from.entities].map(([id, entity]) => [id, blend(entity, to.entities.get(id), share)]),
    );
    return { ...from, tick, entities };
  }
}
