import type { CreateSessionRequest, LiveSessionInfo } from "generated/api";
import { newSecret } from "../api/call";
import { addBots } from "../api/console";
import { createSession, playEncounter } from "../api/session";
import type { Hideout } from "../city/hideout";
import { type Identity, lastPlayer } from "../city/last_player";
import { catalog } from "../session/catalog";
import { showError } from "../ui/alerts";
import { askFirst } from "../ui/dialog";
import { el, fill, refill, setText } from "../ui/dom";
import { Kept } from "../ui/kept";
import { goTo, type View } from "../ui/view";
import {
  botRange,
  type Choices,
  chosenBots,
  chosenDifficulty,
  chosenLoadout,
  chosenMission,
  type EncounterOffer,
  USUAL_CHOICES,
} from "./choices";
import { CodeForm } from "./code_form";
import { announceEnding } from "./endings";
import { askWhoJoins, seatOf } from "./join_dialog";
import { lobby, type LobbyListener } from "./lobby";
import { Match } from "./match";
import { OwnSessions } from "./own_sessions";
import type { Ending } from "./peer";
import type { Player, Seat } from "./seat";

/** A press of Start or Invite, until the server has answered it. */
interface Order extends Pick<Choices, "offer" | "bots" | "laggy"> {
  request: Pick<CreateSessionRequest, "requestId" | "startPlayers" | "readyUp">;
  mission: Partial<Pick<CreateSessionRequest, "missionId" | "difficulty" | "setup">>;
  /** Of a setup. */
  title?: string;
  player: Player;
}

/**
 * The lobby, or a match. A match goes on while another view or an encounter's lobby is shown. Each step from
 * the lobby to the bots' arrival is kept before it is taken, so a reloaded page takes it again, with the same id.
 */
export class PlayView implements View {
  readonly title = "Play";
  readonly root = el("div", { class: "holder" });
  private readonly choices = new Kept<Choices>("packraid.lobby");
  private readonly order = new Kept<Order>("packraid.order");
  private readonly seat = new Kept<Seat>("packraid.seat");
  private match: Match | undefined;
  private hideoutChanges = 0;

  private readonly codeForm = new CodeForm((info) => this.joinAsFriend(info));
  private readonly ownSessions: OwnSessions;
  private readonly heading = el("h3");
  private readonly waysBack = el("div", { id: "own-sessions" });
  private readonly form = el("div", { class: "stack" });
  private readonly lobby = el(
    "div",
    { class: "lobby" },
    el(
      "div",
      { class: "sheet broad" },
      el("div", { class: "heading" }, this.heading, this.codeForm.root),
      this.waysBack,
      this.form,
    ),
  );

  constructor(
    private readonly hideout: Hideout,
    private readonly showOffer: (offerId: string) => void,
  ) {
    hideout.listen({ changed: () => this.hideoutChanges++ });
    this.ownSessions = new OwnSessions(
      hideout,
      () => Boolean(this.match ?? this.order.value),
      (info) => this.enterAsSelf(info),
      (info) => this.joinAsFriend(info),
    );
    if (this.seat.value) this.sitDown(this.seat.value);
    if (this.order.value) this.start(this.order.value).catch(showError);
    this.ownSessions.refresh();
    this.render();
  }

  /** A mission gives way to an encounter once that is started. One that is being fought does not. */
  offer(offer: EncounterOffer): void {
    if (this.inEncounter) return showError("finish this encounter first");
    this.setOffer(offer);
  }

  /** Plays a setup alone, in place of any run. */
  async startSetup(setup: string, title: string): Promise<void> {
    if (this.inEncounter) throw new Error("finish this encounter first");
    this.setOffer(undefined);
    const order = this.newOrder(false);
    await this.start({
      ...order,
      request: { ...order.request, startPlayers: 1 },
      mission: { setup },
      player: this.playerFor(),
      bots: 0,
      title,
    });
  }

  followLink(joinCode: string): void {
    void this.codeForm.find(joinCode);
  }

  show(): void {
    catalog.read();
    this.render();
  }

  draw(nowMs: number): void {
    const { offer } = this.chosen;
    if (offer && this.hideout.isResolved(offer.hideoutId, offer.raidId)) this.setOffer(undefined);
    if (this.match && !offer) this.match.draw(nowMs);
    else this.drawLobby();
  }

  private get inEncounter(): boolean {
    return Boolean(this.seat.value?.encounter) && !this.match?.over;
  }

  private get chosen(): Choices {
    const last = lastPlayer.value;
    const name = last?.playerId === this.hideout.id ? last.name : "";
    return { name, ...(this.choices.value ?? USUAL_CHOICES) };
  }

  private playerFor(missionId?: string): Player {
    const { chosen, hideout } = this;
    const loadoutId = chosenLoadout(chosen, hideout, missionId)?.loadoutId ?? "";
    return { playerId: hideout.id, name: chosen.name ?? "", loadoutId };
  }

  private choose(change: Partial<Choices>): void {
    this.choices.value = { ...(this.choices.value ?? USUAL_CHOICES), ...change };
  }

  private setOffer(offer: EncounterOffer | undefined): void {
    this.choose({ offer });
    this.render();
  }

  private render(): void {
    const screen = this.match && !this.chosen.offer ? this.match.root : this.lobby;
    if (screen === this.lobby) this.drawLobby();
    if (screen.parentElement !== this.root) fill(this.root, screen);
  }

  private drawLobby(): void {
    const { chosen, ownSessions } = this;
    const replacesRun = this.match?.over === false;
    const listener: LobbyListener = {
      choose: (change) => this.choose(change),
      showOffer: this.showOffer,
      start: async (invite) => {
        // A refusal may be that the game's missions have changed.
        if (!this.order.value) await this.start(this.newOrder(invite)).finally(() => catalog.read());
      },
      decline: () => {
        this.setOffer(undefined);
        goTo("city");
      },
    };
    setText(this.heading, chosen.offer?.title ?? "Choose a mission");
    this.codeForm.root.hidden = this.waysBack.hidden = Boolean(chosen.offer);
    refill(this.waysBack, [ownSessions.entries, catalog.revision], () => ownSessions.cards());
    refill(this.form, [chosen, replacesRun, catalog.revision, this.hideoutChanges], () =>
      lobby(chosen, this.hideout, replacesRun, listener),
    );
  }

  private newOrder(invite: boolean): Order {
    const { chosen } = this;
    const missionId = chosenMission(chosen)?.missionId;
    const bots = invite ? 0 : chosenBots(chosen);
    const others = invite ? Math.max(1, botRange(chosen)[0]) : bots;
    return {
      ...{ offer: chosen.offer, bots, laggy: chosen.laggy, player: this.playerFor(missionId) },
      request: { requestId: newSecret(), startPlayers: 1 + others, readyUp: invite },
      mission: { missionId, difficulty: chosenDifficulty(chosen)?.difficulty },
    };
  }

  private async start(order: Order): Promise<void> {
    const { request, mission, offer, bots, laggy, player } = order;
    this.order.value = order;
    const session = await (
      offer
        ? playEncounter({ ...request, hideoutId: offer.hideoutId, raidId: offer.raidId })
        : createSession({ ...request, ...mission })
    ).finally(() => (this.order.value = undefined));
    // Declined while the server was slow. Nobody joins, so the backup window resumes.
    if (offer?.raidId !== this.chosen.offer?.raidId) return;

    this.moveTo({
      admission: { ticket: session.ticket, contentHash: session.contentHash },
      playerKey: newSecret(),
      player,
      title: offer?.title ?? order.title ?? catalog.titleOf({ ...session, raidId: "" }),
      missionId: session.missionId,
      laggy,
      encounter: Boolean(offer),
      botsToCome: bots > 0 ? { requestId: request.requestId, count: bots } : undefined,
    });
  }

  private async joinAsFriend(info: LiveSessionInfo): Promise<void> {
    if (info.session.ticket === this.seat.value?.admission.ticket) return;
    if (this.inEncounter) throw new Error("finish this encounter first");
    const who = await askWhoJoins(info, this.playerFor(), this.match?.over === false);
    if (!who) return;
    this.choose({ name: who.name });
    lastPlayer.value = who; // So that its hideout is created.
    if (who.playerId !== this.hideout.id) this.hideout.open(who.playerId);
    this.enter(info, who);
  }

  private async enterAsSelf(info: LiveSessionInfo): Promise<void> {
    const player = this.playerFor();
    const seat = seatOf(info.party, player.playerId);
    const cost = `${seat?.name} is connected, and would be put out.`;
    const question = {
      title: "Take over this seat?",
      cost,
      action: "Take over",
      stillHolds: () => !this.match,
    };
    if (seat?.connected && !(await askFirst(question))) return;
    this.enter(info, { playerId: player.playerId, name: seat?.name ?? player.name });
  }

  /** Joins a session that this page did not start. A seat that is being held keeps its loadout. */
  private enter({ session, party, raidId }: LiveSessionInfo, who: Identity): void {
    const { missionId } = session;
    this.moveTo({
      admission: { ticket: session.ticket, contentHash: session.contentHash },
      playerKey: newSecret(),
      player: { ...who, loadoutId: seatOf(party, who.playerId) ? "" : this.playerFor(missionId).loadoutId },
      missionId,
      title: catalog.titleOf({ ...session, raidId }),
      laggy: this.chosen.laggy,
      encounter: raidId !== "",
    });
    goTo("play");
  }

  private moveTo(seat: Seat & { player: Player }): void {
    const previous = this.match;
    lastPlayer.value = { playerId: seat.player.playerId, name: seat.player.name };
    this.sitDown(seat);
    previous?.leave();
    this.ownSessions.refresh();
    this.setOffer(undefined);
  }

  private sitDown(seat: Seat): void {
    const match: Match = new Match(seat, this.hideout, {
      // Bots join after the person, who is then the session's owner.
      seated: () => {
        const { admission, botsToCome } = match.seat;
        if (!botsToCome) return;
        addBots({ ...admission, ...botsToCome }).then(
          () => match.amend({ botsToCome: undefined }),
          (error) => {
            showError(error);
            match.leave();
          },
        );
      },
      amended: () => {
        if (match === this.match) this.seat.value = match.seat;
      },
      ended: (ending) => match === this.match && this.finish(ending),
    });
    [this.match, this.seat.value] = [match, seat];
  }

  private finish(ending?: Ending): void {
    if (ending) announceEnding(ending);
    if (this.seat.value?.encounter && this.match?.root.isConnected) goTo("city");
    this.match = this.seat.value = undefined;
    this.render();
  }
}
