import { Call, newSecret } from "../api/call";
import { addBots, listSessions, type Observation, type SessionEntry } from "../api/console";
import { createSession, type SessionStatus } from "../api/session";
import { actionButton } from "../ui/action";
import { describeError } from "../ui/alerts";
import { button, el, note, refill, section } from "../ui/dom";
import type { View } from "../ui/view";
import { counted } from "../ui/words";
import { Effects } from "./effects";
import { FrameReader } from "./frames";
import { Inspector, type Scene } from "./inspector";
import { Stages } from "./stages";
import { Timeline } from "./timeline";

const LIST_EVERY_MS = 1500;
const DEMO_BOTS = 2;

/** One session, as it is observed. */
class Feed {
  ended = false;
  private readonly call: Call<object, Observation>;
  private readonly stages: Stages;
  private readonly timeline = new Timeline();
  private readonly effects = new Effects();
  private status: SessionStatus | undefined;

  constructor(readonly ticket: string) {
    const reader = new FrameReader();
    this.stages = new Stages(ticket);
    const message = ({ frame, status }: Observation): void => {
      this.timeline.add(reader.read(frame), performance.now());
      this.effects.add(frame);
      this.status = status;
    };
    this.call = new Call(
      "ConsoleService/WatchSession",
      { ticket },
      { message, end: () => (this.ended = true) },
    );
  }

  scene(nowMs: number): Scene | undefined {
    const { status, effects } = this;
    const snapshot = this.timeline.sample(nowMs);
    const stage = snapshot && this.stages.get(snapshot.run.stage);
    return snapshot && stage && status && { stage, snapshot, status, effects };
  }

  stop(): void {
    this.call.cancel();
    this.ended = true;
  }
}

export class WatchView implements View {
  readonly title = "Watch";
  private readonly inspector = new Inspector();
  private readonly list = el("div", { id: "sessions", class: "list" });
  private readonly start = actionButton(
    { id: "start-bots", class: "wide", text: "Start a run with bots" },
    () => this.startBots(),
  );
  readonly root = el(
    "div",
    { class: "view" },
    el("div", { class: "stage" }, this.inspector.caption, this.inspector.map),
    el("aside", {}, section("Live sessions", this.list, this.start), this.inspector.panel),
  );
  private sessions: SessionEntry[] = [];
  private feed: Feed | undefined;
  private trouble = "";
  private timer = 0;

  show(): void {
    void this.refresh();
    this.timer = setInterval(() => void this.refresh(), LIST_EVERY_MS);
  }

  hide(): void {
    clearInterval(this.timer);
    this.feed?.stop();
  }

  draw(nowMs: number): void {
    const scene = this.feed?.ended ? undefined : this.feed?.scene(nowMs);
    this.inspector.draw(scene, this.trouble || "Watch a live session from above, or start a run with bots.");
    refill(this.list, [this.sessions, this.feed?.ticket], () =>
      this.sessions.length > 0
        ? this.sessions.map((session) => this.entry(session))
        : [note("None is running.")],
    );
  }

  private entry({ ticket, sessionId, level, phase, players, enemies }: SessionEntry): HTMLElement {
    const detail = `${phase.toLowerCase()} · ${counted(players, "player")} · ${counted(enemies, "enemy", "enemies")}`;
    const style = ticket === this.feed?.ticket ? "chosen" : "";
    const title = el("strong", { text: `${level} · ${sessionId}` });
    return button({ class: style }, () => this.watch(ticket), title, el("small", { text: detail }));
  }

  private watch(ticket: string): void {
    this.feed?.stop();
    this.feed = this.root.isConnected ? new Feed(ticket) : undefined;
  }

  private async refresh(): Promise<void> {
    try {
      this.sessions = (await listSessions({})).sessions.reverse();
      this.trouble = "";
    } catch (error) {
      [this.sessions, this.trouble] = [[], describeError(error)];
    }
    const liveliest = this.sessions.find(({ players }) => players > 0) ?? this.sessions[0];
    if (liveliest && this.feed?.ended !== false) this.watch(liveliest.ticket);
  }

  private async startBots(): Promise<void> {
    const { ticket, contentHash } = await createSession({ requestId: newSecret(), startPlayers: DEMO_BOTS });
    await addBots({ ticket, contentHash, count: DEMO_BOTS });
    this.watch(ticket);
    await this.refresh();
  }
}
