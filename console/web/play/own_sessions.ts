import type { LiveSessionInfo } from "generated/api";
import { listPlayerSessions } from "../api/session";
import type { Hideout } from "../city/hideout";
import { catalog } from "../session/catalog";
import { actionButton } from "../ui/action";
import { showAlert } from "../ui/alerts";
import { type Child, el, note } from "../ui/dom";
import { goTo } from "../ui/view";
import { seatOf } from "./join_dialog";

const ASK_EVERY_MS = 3000;

const STANDINGS = {
  held: { words: "Your seat is being held", action: "Return" },
  invited: { words: "You are invited", action: "Join" },
  elsewhere: { words: "Another page is playing for this hideout", action: "Take over" },
};

interface Entry {
  info: LiveSessionInfo;
  standing: keyof typeof STANDINGS;
}

function entriesOf(sessions: LiveSessionInfo[], playerId: string): Entry[] {
  return sessions.flatMap((info): Entry[] => {
    const seat = seatOf(info.party, playerId);
    if (seat) return [{ info, standing: seat.connected ? "elsewhere" : "held" }];
    return info.party.expected.some((guest) => guest.playerId === playerId)
      ? [{ info, standing: "invited" }]
      : [];
  });
}

function titleOf({ session, raidId }: LiveSessionInfo): string {
  return catalog.titleOf({ ...session, raidId });
}

/** The sessions in which the open hideout's player has a seat or is expected, while this page is in none. */
export class OwnSessions {
  entries: Entry[] = [];
  private playerId = "";
  /** An alert for each session that waits for the player, which goes when it no longer does. */
  private alerts = new Map<string, HTMLElement>();
  private asking = false;
  private refused = false;

  constructor(
    private readonly hideout: Hideout,
    private readonly isSeated: () => boolean,
    private readonly enter: (info: LiveSessionInfo) => Promise<void>,
    private readonly enterAsAnother: (info: LiveSessionInfo) => Promise<void>,
  ) {
    hideout.listen({ changed: () => hideout.id !== this.playerId && this.refresh() });
    setInterval(() => this.refused || document.hidden || void this.ask(), ASK_EVERY_MS);
  }

  /** Forgets what it knew, and asks again. */
  refresh(): void {
    this.playerId = this.hideout.id;
    this.show([]);
    void this.ask();
  }

  cards(): Child[] {
    return this.entries.map(({ info, standing }) => {
      const { words, action } = STANDINGS[standing];
      const players = info.party.members.map(({ name }) => name).join(", ");
      return el(
        "article",
        { class: `card own-session ${standing}`, "data-key": info.session.sessionId },
        el(
          "div",
          {},
          el("strong", { text: titleOf(info) }),
          note(`${words}.`, players && ` In it: ${players}.`),
        ),
        standing === "elsewhere" &&
          actionButton({ text: "Join as another player" }, () => this.enterAsAnother(info)),
        actionButton({ class: standing === "elsewhere" ? "" : "primary", text: action }, () =>
          this.enter(info),
        ),
      );
    });
  }

  private async ask(): Promise<void> {
    if (this.asking || this.isSeated()) return;
    const playerId = this.hideout.id;
    this.asking = true;
    try {
      const { sessions } = await listPlayerSessions({ playerId });
      if (playerId === this.hideout.id && !this.isSeated()) this.show(entriesOf(sessions, playerId));
      this.refused = false;
    } catch {
      this.refused = true; // Such as by a server that runs no sessions. The lobby says so.
    }
    this.asking = false;
  }

  private show(entries: Entry[]): void {
    const alerts = new Map<string, HTMLElement>();
    for (const { info, standing } of entries) {
      if (standing === "elsewhere") continue;
      const { sessionId } = info.session;
      const { words, action } = STANDINGS[standing];
      const raise = () =>
        showAlert("warning", words, `${titleOf(info)}. ${action} in Play.`, () => goTo("play"));
      alerts.set(sessionId, this.alerts.get(sessionId) ?? raise());
    }
    for (const [sessionId, alert] of this.alerts) if (!alerts.has(sessionId)) alert.remove();
    [this.entries, this.alerts] = [entries, alerts];
  }
}
