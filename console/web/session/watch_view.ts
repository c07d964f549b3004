import type {
  ListSessionsReply_Entry,
  LiveSessionInfo,
  Observation,
  Party,
  SessionStatus,
} from "generated/api";
import { Call, newSecret } from "../api/call";
import { addBots, listSessions, removeBots } from "../api/console";
import { isServerLost } from "../api/heartbeat";
import { createSession, inspectSession, listLiveSessions } from "../api/session";
import { actionButton } from "../ui/action";
import { describeError } from "../ui/alerts";
import { button, el, note, refill, section } from "../ui/dom";
import { Kept } from "../ui/kept";
import { serverStatus } from "../ui/server_status";
import type { View } from "../ui/view";
import { counted } from "../ui/words";
import { catalog } from "./catalog";
import { Effects } from "./effects";
import { FrameReader } from "./frames";
import { Inspector, type Scene } from "./inspector";
import { Stages } from "./stages";
import { Timeline } from "./timeline";

const LIST_EVERY_MS = 1500;
const DEMO_BOTS = 2;
const MAX_PAGES = 5;
const MAX_INSPECTED = 10;

/** The mission and the party of the oldest sessions, by ticket. A fleet may have too many to read. */
async function readLiveSessions(): Promise<Map<string, LiveSessionInfo>> {
  const found = new Map<string, LiveSessionInfo>();
  let pageToken = "";
  let pages = 0;
  do {
    const { sessions, nextPageToken } = await listLiveSessions({ pageSize: 100, pageToken });
    for (const info of sessions) found.set(info.session.ticket, info);
    pageToken = nextPageToken;
  } while (pageToken && ++pages < MAX_PAGES);
  return found;
}

/** Adds those of the newest sessions, where they are missing. */
async function inspectNewest(sessions: ListSessionsReply_Entry[], found: Map<string, LiveSessionInfo>) {
  const missing = sessions.slice(-MAX_INSPECTED).filter(({ ticket }) => !found.has(ticket));
  const replies = await Promise.allSettled(missing.map(({ sessionId }) => inspectSession({ sessionId })));
  for (const reply of replies) {
    if (reply.status === "fulfilled") found.set(reply.value.info.session.ticket, reply.value.info);
  }
}

/** One session, as it is observed. */
class Feed {
  ended = false;
  private readonly call: Call<"ConsoleService/WatchSession">;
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

  scene(nowMs: number, listedParty?: Party): Scene | undefined {
    const { status, effects } = this;
    const snapshot = this.timeline.sample(nowMs);
    const stage = snapshot && this.stages.get(snapshot.run.stage);
    if (!snapshot || !stage || !status) return undefined;
    return { stage, snapshot: { ...snapshot, party: status.party ?? listedParty }, status, effects };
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
  private sessions: ListSessionsReply_Entry[] = [];
  private details = new Map<string, LiveSessionInfo>();
  private feed: Feed | undefined;
  /** The ticket of the session that was watched last. */
  private readonly chosen = new Kept<string>("packraid.watched");
  private refreshing = false;
  /** How often the sessions have been listed. */
  private listings = 0;
  private trouble = "";
  private timer = 0;

  show(): void {
    catalog.read();
    void this.refresh();
    this.timer = setInterval(() => void this.refresh(), LIST_EVERY_MS);
  }

  hide(): void {
    clearInterval(this.timer);
    this.feed?.stop();
  }

  draw(nowMs: number): void {
    const lost = isServerLost();
    const party = this.details.get(this.feed?.ticket ?? "")?.party;
    const scene = lost || this.feed?.ended ? undefined : this.feed?.scene(nowMs, party);
    const hint = "Watch a live session from above, or start a run with bots.";
    this.inspector.draw(scene, serverStatus() || this.trouble || hint);
    refill(this.list, [this.listings, catalog.revision, this.chosen.value, lost], () => {
      if (lost) return [];
      return this.sessions.length > 0
        ? this.sessions.map((one) => this.entry(one))
        : [note("None is running.")];
    });
  }

  private entry(session: ListSessionsReply_Entry): HTMLElement {
    const { ticket, sessionId, level, phase, players, enemies, bots } = session;
    const detail = `${phase.toLowerCase()} · ${counted(players, "player")} · ${counted(enemies, "enemy", "enemies")}`;
    const style = ticket === this.chosen.value ? "chosen" : "";
    const info = this.details.get(ticket);
    const lines = [
      el("strong", { text: info ? catalog.titleOf({ ...info.session, raidId: info.raidId }) : level }),
      el("small", { class: "players", text: info?.party.members.map(({ name }) => name).join(", ") }),
      el("small", { text: detail }),
      el("small", { text: `${level} · ${sessionId}` }),
      ...(info?.session.address ? [el("small", { class: "host", text: `on ${info.session.address}` })] : []),
    ];
    const stop = actionButton({ class: "stop-bots", text: `Stop ${counted(bots, "bot")}` }, () =>
      removeBots({ ticket }),
    );
    return el(
      "div",
      { class: "entry", "data-key": sessionId },
      button({ class: style }, () => this.watch(ticket), ...lines),
      bots > 0 && stop,
    );
  }

  private watch(ticket: string): void {
    const isSame = ticket === this.feed?.ticket;
    if (isSame && !this.feed?.ended) return;
    if (!isSame) this.inspector.clear();
    this.chosen.value = ticket;
    this.feed?.stop();
    this.feed = this.root.isConnected ? new Feed(ticket) : undefined;
  }

  private async refresh(): Promise<void> {
    if (this.refreshing) return;
    this.refreshing = true;
    try {
      const [{ sessions }, details] = await Promise.all([listSessions({}), readLiveSessions()]);
      await inspectNewest(sessions, details);
      [this.sessions, this.details, this.trouble] = [sessions.reverse(), details, ""];
    } catch (error) {
      [this.sessions, this.trouble] = [[], describeError(error)];
    }
    this.refreshing = false;
    this.listings++;
    const wanted =
      this.sessions.find(({ ticket }) => ticket === this.chosen.value) ??
      this.sessions.find(({ players }) => players > 0) ??
      this.sessions[0];
    if (wanted && this.feed?.ended !== false) this.watch(wanted.ticket);
  }

  /** With a setup, they play that instead of the default run. */
  async startBots(setup?: string): Promise<void> {
    const requestId = newSecret();
    const { ticket, contentHash } = await createSession({ requestId, startPlayers: DEMO_BOTS, setup });
    await addBots({ ticket, contentHash, requestId, count: DEMO_BOTS });
    this.watch(ticket);
    await this.refresh();
  }
}
