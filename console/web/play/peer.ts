import { Call, type CallError, UNREACHABLE } from "../api/call";
import {
  type Admission,
  type ClientMessage,
  type Command,
  type Frame,
  type PlayerInput,
} from "../api/session";
import { PROTOCOL_VERSION, type ServerMessage } from "../api/session";
import { FrameReader, type Snapshot } from "../session/frames";

const MOST_ACK_DELAY_MS = 200;
const REJOIN_PAUSE_MS = 1000;
const SEAT_HOLD_MS = 30_000;

export interface PeerListener {
  /** `fresh` marks the first frame of a stream or an epoch, from which inputs are numbered anew. */
  frame(frame: Frame, snapshot: Snapshot, fresh: boolean): void;
  ended(why: string): void;
}

/** One seat in a session, over SessionService.Play. After a lost connection it rejoins by itself. */
export class Peer {
  entityId = 0;
  /** Undefined while it has no stream. */
  latest: Snapshot | undefined;
  private call: Call<ClientMessage, ServerMessage> | undefined;
  private sequence = 0;
  private commands = 0;
  private sentAtMs = 0;
  private heardAtMs = performance.now();
  private rejoinTimer = 0;

  constructor(
    private readonly admission: Admission,
    private readonly playerKey: string,
    private laggy: boolean,
    private readonly listener: PeerListener,
  ) {
    this.join();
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

  command(kind: Command): void {
    this.post({ command: { number: ++this.commands, kind } });
  }

  leave(): void {
    if (this.latest) return this.command("LEAVE");
    this.drop();
    this.listener.ended("");
  }

  private drop(): void {
    clearTimeout(this.rejoinTimer);
    this.call?.cancel();
    this.latest = undefined;
  }

  private join(): void {
    this.drop();
    const reader = new FrameReader();
    const join = { ...this.admission, protocolVersion: PROTOCOL_VERSION, playerKey: this.playerKey };
    const message = (sent: ServerMessage): void => this.take(sent, reader);
    this.call = new Call<ClientMessage, ServerMessage>(
      "SessionService/Play",
      { join },
      { message, end: (error) => this.lose(error) },
      this.laggy,
    );
  }

  private take({ welcome, frame, farewell }: ServerMessage, reader: FrameReader): void {
    this.heardAtMs = performance.now();
    if (welcome) this.entityId = welcome.seat + 1;
    if (farewell) {
      this.drop();
      this.listener.ended(farewell.reason === "LEFT" ? "" : farewell.message);
    }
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
    const curable = error?.reason === UNREACHABLE || error?.reason === "TOO_SLOW";
    if (!curable || performance.now() - this.heardAtMs > SEAT_HOLD_MS)
      return this.listener.ended(error?.message ?? "");
    this.rejoinTimer = setTimeout(() => this.join(), REJOIN_PAUSE_MS);
  }

  private post(message: ClientMessage): void {
    if (!this.latest) return;
    this.call?.send({ ...message, ackTick: this.latest.tick, epoch: this.latest.run.epoch });
    this.sentAtMs = performance.now();
  }
}
