import type {
  ClientMessage,
  Frame,
  PlayerInput,
  ServerMessage,
  SessionCommand,
  Welcome,
} from "generated/api";
import { Call, type Sent } from "../api/call";
import { LOST_AFTER_MS } from "../api/heartbeat";
import { backoffMs, type CallError, isReason, isRetried, unreachable } from "../api/retry";
import { PROTOCOL_VERSION } from "../api/session";
import { FrameReader, type Snapshot } from "../session/frames";
import type { Seat } from "./seat";

const MOST_ACK_DELAY_MS = 200;
const MAX_SILENCE_MS = 10_000;
const SEAT_HOLD_MS = 30_000;

/** A Farewell, or the error that ended the stream. */
export interface Ending {
  reason: string;
  message: string;
}

export type Command = Sent<Omit<SessionCommand, "number">>;

export interface PeerListener {
  /** Before the first frame of each stream. */
  welcomed(welcome: Welcome): void;
  /** `fresh` marks the first frame of a stream or an epoch, from which inputs are numbered anew. */
  frame(frame: Frame, snapshot: Snapshot, fresh: boolean): void;
  /** With no ending, the player left. */
  ended(ending?: Ending): void;
}

/** One seat in a session, over SessionService.Play. After a lost connection it rejoins by itself. */
export class Peer {
  entityId = 0;
  participant = 0;
  sessionId = "";
  /** How many the session has. */
  seats = 0;
  /** Undefined while it has no stream. */
  latest: Snapshot | undefined;
  private call: Call<"SessionService/Play"> | undefined;
  private sequence = 0;
  private commands = 0;
  /** For each command that has had no answer on this stream, who is to hear of a refusal. */
  private readonly unanswered = new Map<number, (message: string) => void>();
  private sentAtMs = 0;
  private heardAtMs = performance.now();
  private failures = 0;
  private leaving = false;
  private readonly finished = new AbortController();
  /** For the next try to join or, while there is a stream, for giving that up if it falls silent. */
  private timer = 0;

  constructor(
    private seat: Seat,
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

  get missionId(): string | undefined {
    return this.seat.missionId;
  }

  /** The link and the loadout belong to the stream, so a change of either takes a new one. */
  joinAgain(seat: Seat): void {
    this.seat = seat;
    this.join();
  }

  /** Returns the inputs as they were numbered. */
  send(unnumbered: Omit<PlayerInput, "sequence">[]): PlayerInput[] {
    const inputs = unnumbered.map((input) => ({ ...input, sequence: ++this.sequence }));
    this.post({ inputs });
    return inputs;
  }

  command(command: Command, refused: (message: string) => void): void {
    if (!this.latest) return refused(unreachable().message);
    this.unanswered.set(++this.commands, refused);
    this.post({ command: { ...command, number: this.commands } });
  }

  leave(): void {
    this.leaving = true;
    this.command({ kind: "LEAVE" }, () => undefined);
    if (this.latest && !this.lost) return;
    this.finish();
  }

  private finish(ending?: Ending): void {
    this.drop();
    this.finished.abort();
    this.listener.ended(ending);
  }

  private drop(): void {
    clearTimeout(this.timer);
    this.call?.cancel();
    this.latest = undefined;
    this.unanswered.clear();
  }

  private join(): void {
    this.drop();
    const reader = new FrameReader();
    const { admission, player, playerKey, laggy } = this.seat;
    const join = { ...admission, ...player, playerKey, protocolVersion: PROTOCOL_VERSION };
    const message = (sent: ServerMessage): void => this.take(sent, reader);
    this.call = new Call(
      "SessionService/Play",
      { join },
      { message, end: (error) => this.lose(error) },
      laggy,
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
    if (welcome) {
      [this.entityId, this.participant] = [welcome.seat + 1, welcome.participant];
      [this.sessionId, this.seats] = [welcome.sessionId, welcome.seats];
      this.listener.welcomed(welcome);
    }
    if (farewell) this.finish(isReason(farewell.reason, "LEFT") ? undefined : farewell);
    if (!frame) return;
    const snapshot = reader.read(frame);
    const fresh = snapshot.run.epoch !== this.latest?.run.epoch;
    this.latest = snapshot;
    if (fresh) this.sequence = 0;
    // A hidden tab draws no frames and so sends no inputs, but must still acknowledge.
    if (this.heardAtMs - this.sentAtMs > MOST_ACK_DELAY_MS) this.post({});
    for (const { command, reason, message } of frame.answers) {
      if (reason) this.unanswered.get(command)?.(message);
      this.unanswered.delete(command);
    }
    this.listener.frame(frame, snapshot, fresh);
  }

  private lose(error?: CallError): void {
    this.drop();
    if (this.leaving) return this.finish();
    if (!isRetried(error) || performance.now() - this.heardAtMs > SEAT_HOLD_MS) return this.finish(error);
    this.timer = setTimeout(() => this.join(), backoffMs(this.failures++));
  }

  private post(message: Sent<ClientMessage>): void {
    if (!this.latest) return;
    this.call?.send({ ...message, ackTick: this.latest.tick, epoch: this.latest.run.epoch });
    this.sentAtMs = performance.now();
  }
}
