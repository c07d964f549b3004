import type { ClientMessage, Frame, PlayerInput, ServerMessage, SessionCommand_Kind } from "generated/api";
import { Call, type Sent } from "../api/call";
import { LOST_AFTER_MS } from "../api/heartbeat";
import { backoffMs, type CallError, isReason, isRetried, unreachable } from "../api/retry";
import { type Admission, PROTOCOL_VERSION } from "../api/session";
import { FrameReader, type Snapshot } from "../session/frames";

const MOST_ACK_DELAY_MS = 200;
const MAX_SILENCE_MS = 10_000;
const SEAT_HOLD_MS = 30_000;

export interface PeerListener {
  /** `fresh` marks the first frame of a stream or an epoch, from which inputs are numbered anew. */
  frame(frame: Frame, snapshot: Snapshot, fresh: boolean): void;
  ended(why: string): void;
}

/** One seat in a session, over SessionService.Play. After a lost connection it rejoins by itself. */
export class Peer {
  entityId = 0;
  participant = 0;
  /** Undefined while it has no stream. */
  latest: Snapshot | undefined;
  private call: Call<"SessionService/Play"> | undefined;
  private sequence = 0;
  private commands = 0;
  private sentAtMs = 0;
  private heardAtMs = performance.now();
  private failures = 0;
  private leaving = false;
  private readonly finished = new AbortController();
  /** For the next try to join or, while there is a stream, for giving that up if it falls silent. */
  private timer = 0;

  constructor(
    private readonly admission: Admission,
    private readonly playerKey: string,
    private laggy: boolean,
    private readonly listener: PeerListener,
  ) {
    // A browser may keep a page that was left, sockets and all, for its Back button. Its player is not there.
    const { signal } = this.finished;
    addEventListener("pagehide", () => this.drop(), { signal });
    addEventListener("pageshow", ({ persisted }) => persisted && this.join(), { signal });
    this.join();
  }

  /** Whether the last frame may be far behind the session, or the session gone. */
  get lost(): boolean {
    return this.failures > 0 || performance.now() - this.heardAtMs > LOST_AFTER_MS;
  }

  /** The link belongs to the stream, so this joins again on a new one. */
  switchLink(laggy: boolean): void {
    this.laggy = laggy;
    this.join();
  }

  /** Returns the inputs as they were numbered. */
  send(unnumbered: Omit<PlayerInput, "sequence">[]): PlayerInput[] {
    const inputs = unnumbered.map((input) => ({ ...input, sequence: ++this.sequence }));
    this.post({ inputs });
    return inputs;
  }

  command(kind: SessionCommand_Kind): void {
    this.post({ command: { number: ++this.commands, kind } });
  }

  leave(): void {
    this.leaving = true;
    this.command("LEAVE");
    if (this.latest && !this.lost) return;
    this.finish("");
  }

  private finish(why: string): void {
    this.drop();
    this.finished.abort();
    this.listener.ended(why);
  }

  private drop(): void {
    clearTimeout(this.timer);
    this.call?.cancel();
    this.latest = undefined;
  }

  private join(): void {
    this.drop();
    const reader = new FrameReader();
    const join = { ...this.admission, protocolVersion: PROTOCOL_VERSION, playerKey: this.playerKey };
    const message = (sent: ServerMessage): void => this.take(sent, reader);
    this.call = new Call(
      "SessionService/Play",
      { join },
      { message, end: (error) => this.lose(error) },
      this.laggy,
    );
    this.expectMessage();
  }

  private expectMessage(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.lose(unreachable()), MAX_SILENCE_MS);
  }

  private take({ welcome, frame, farewell }: ServerMessage, reader: FrameReader): void {
    [this.heardAtMs, this.failures] = [performance.now(), 0];
    this.expectMessage();
    if (welcome) [this.entityId, this.participant] = [welcome.seat + 1, welcome.participant];
    if (farewell) this.finish(isReason(farewell.reason, "LEFT") ? "" : farewell.message);
    if (!frame) return;
    const snapshot = reader.read(frame);
    const fresh = snapshot.run.epoch !== this.latest?.run.epoch;
    this.latest = snapshot;
    if (fresh) this.sequence = 0;
    // A hidden tab draws no frames and so sends no inputs, but must still acknowledge.
    if (this.heardAtMs - this.sentAtMs > MOST_ACK_DELAY_MS) this.post({});
    this.listener.frame(frame, snapshot, fresh);
  }

  private lose(error?: CallError): void {
    this.drop();
    if (this.leaving) return this.finish("");
    if (!isRetried(error) || performance.now() - this.heardAtMs > SEAT_HOLD_MS)
      return this.finish(error?.message ?? "");
    this.timer = setTimeout(() => this.join(), backoffMs(this.failures++));
  }

  private post(message: Sent<ClientMessage>): void {
    if (!this.latest) return;
    this.call?.send({ ...message, ackTick: this.latest.tick, epoch: this.latest.run.epoch });
    this.sentAtMs = performance.now();
  }
}
