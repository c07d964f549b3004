import { newSecret } from "../api/call";
import { addBots } from "../api/console";
import { createSession, playEncounter } from "../api/session";
import { showAlert, showError } from "../ui/alerts";
import { el, fill } from "../ui/dom";
import { Kept } from "../ui/kept";
import { goTo, type View } from "../ui/view";
import { sentence } from "../ui/words";
import { type Choices, type EncounterOffer, lobby, USUAL_CHOICES } from "./lobby";
import { Match, type Seat } from "./match";

/** A press of Start, until the server has answered it. */
interface Order extends Choices {
  requestId: string;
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

  constructor(private readonly isResolved: (offer: EncounterOffer) => boolean) {
    if (this.seat.value) this.sitDown(this.seat.value);
    if (this.order.value) this.start(this.order.value).catch(showError);
    this.render();
  }

  /** A practice run gives way to an encounter once that is started. One that is being fought does not. */
  offer(offer: EncounterOffer): void {
    if (this.seat.value?.encounter && !this.match?.over) return showError("finish this encounter first");
    this.setOffer(offer);
  }

  draw(nowMs: number): void {
    const { offer } = this.chosen;
    if (offer && this.isResolved(offer)) this.setOffer(undefined);
    if (!offer) this.match?.draw(nowMs);
  }

  private get chosen(): Choices {
    return this.choices.value ?? USUAL_CHOICES;
  }

  private choose(change: Partial<Choices>): void {
    this.choices.value = { ...this.chosen, ...change };
  }

  private setOffer(offer: EncounterOffer | undefined): void {
    this.choose({ offer });
    this.render();
  }

  private render(): void {
    if (this.match && !this.chosen.offer) return fill(this.root, this.match.root);
    const screen = lobby(this.chosen, this.match?.over === false, {
      choose: (change) => this.choose(change),
      start: async () => {
        if (!this.order.value) await this.start({ ...this.chosen, requestId: newSecret() });
      },
      decline: () => {
        this.setOffer(undefined);
        goTo("city");
      },
    });
    fill(this.root, screen);
  }

  private async start(order: Order): Promise<void> {
    const { requestId, offer, bots, laggy } = order;
    const request = { requestId, startPlayers: 1 + bots };
    this.order.value = order;
    const { ticket, contentHash } = await (
      offer
        ? playEncounter({ ...request, hideoutId: offer.hideoutId, raidId: offer.raidId })
        : createSession(request)
    ).finally(() => (this.order.value = undefined));
    // Declined while the server was slow. Nobody joins, so the backup window resumes.
    if (offer?.raidId !== this.chosen.offer?.raidId) return;

    const previous = this.match;
    this.sitDown({
      admission: { ticket, contentHash },
      playerKey: newSecret(),
      laggy,
      encounter: Boolean(offer),
      botsToCome: bots > 0 ? { requestId, count: bots } : undefined,
    });
    previous?.leave();
    this.setOffer(undefined);
  }

  private sitDown(seat: Seat): void {
    const amend = (change: Partial<Seat>): void => {
      if (match === this.match) this.seat.value = seat = { ...seat, ...change };
    };
    const match: Match = new Match(seat, {
      // Bots join after the person, who is then the session's owner.
      seated: () => {
        if (!seat.botsToCome) return;
        addBots({ ...seat.admission, ...seat.botsToCome }).then(
          () => amend({ botsToCome: undefined }),
          (error) => {
            showError(error);
            match.leave();
          },
        );
      },
      switchedLink: (laggy) => amend({ laggy }),
      ended: (why) => match === this.match && this.finish(why),
    });
    [this.match, this.seat.value] = [match, seat];
  }

  private finish(why: string): void {
    if (why) showAlert("plain", "The session is over", sentence(why));
    if (this.seat.value?.encounter && this.match?.root.isConnected) goTo("city");
    this.match = this.seat.value = undefined;
    this.render();
  }
}
