import type { Observation, ReplayRequest } from "generated/api";
import { Call, type CallError } from "../api/call";
import { partsOf } from "../api/parts";
import { Effects } from "./effects";
import { FrameReader } from "./frames";
import type { Scene } from "./inspector";
import { stageFrom } from "./stages";

const MOST_UPLOAD_BYTES = 32 << 20;
const CHECK_POLL_MS = 250;

/** What the server knows of a recording so far. */
export type Findings = Omit<Observation, "frame" | "status" | "stage">;

/** The requests that upload a file. */
export async function uploadOf(file: File): Promise<ReplayRequest[]> {
  if (file.size > MOST_UPLOAD_BYTES)
    throw new Error("an upload may have 32 MiB; put this file in the folder of --record");
  return partsOf(await file.arrayBuffer());
}

/** A recording that the server reads. It asks for one tick at a time, however fast the user scrubs. */
export class Replay {
  scene: Scene | undefined;
  findings: Findings | undefined;
  failure: CallError | undefined;
  private readonly call: Call<"ConsoleService/Replay">;
  private readonly reader = new FrameReader();
  private readonly effects = new Effects();
  private waiting = false;
  private askedAtMs = 0;

  /** `source` names the recording or uploads it. */
  constructor(
    readonly name: string,
    source: ReplayRequest[],
  ) {
    const [first = { part: "" }, ...rest] = source;
    this.call = new Call("ConsoleService/Replay", first, {
      message: (observation) => this.take(observation),
      end: (error) => (this.failure = error),
    });
    for (const request of rest) this.call.send(request);
    this.seek(1);
  }

  /** While the server is still checking hashes, the same tick is asked for again, for news of that. */
  seek(tick: number): void {
    const newsDue = this.findings?.checking && performance.now() - this.askedAtMs > CHECK_POLL_MS;
    if (this.waiting || (tick === this.scene?.snapshot.tick && !newsDue)) return;
    [this.waiting, this.askedAtMs] = [true, performance.now()];
    this.call.send({ tick });
  }

  close(): void {
    this.call.cancel();
  }

  private take({ frame, status, stage: layout, ...findings }: Observation): void {
    const stage = layout ? stageFrom(layout) : this.scene?.stage;
    const snapshot = this.reader.read(frame);
    this.effects.add(frame);
    this.scene = stage && { stage, snapshot, status, effects: this.effects };
    [this.findings, this.waiting] = [findings, false];
  }
}
