import { addBots } from "../api/console";
import { showAlert, showError } from "../ui/alerts";
import { el, fill } from "../ui/dom";
import { goTo, type View } from "../ui/view";
import { sentence } from "../ui/words";
import { type EncounterOffer, lobby } from "./lobby";
import { Match, type Seat } from "./match";

const SEAT_KEY = "packraid.seat";

/** The lobby, or a match. A match goes on while another view is shown, and outlives a reload of the page. */
export class PlayView implements View {
  readonly title = "Play";
  readonly root = el("div", { class: "holder" });
  private match: Match | undefined;
  private seat: Seat | undefined;
  private offered: EncounterOffer | undefined;

  constructor() {
    const kept = sessionStorage.getItem(SEAT_KEY);
    if (kept) this.start(JSON.parse(kept) as Seat, 0);
  }

  /** A practice run gives way to an encounter. One that is being fought does not. */
  offer(encounter: EncounterOffer): void {
    if (this.seat?.encounter && !this.match?.over) return showError("finish this encounter first");
    this.offered = encounter;
    this.match?.leave();
  }

  show(): void {
    if (this.match) return;
    fill(
      this.root,
      lobby(this.offered, { start: (seat, bots) => this.start(seat, bots), decline: () => goTo("city") }),
    );
  }

  hide(): void {
    this.offered = undefined;
  }

  draw(nowMs: number): void {
    this.match?.draw(nowMs);
  }

  private start(seat: Seat, bots: number): void {
    let uninvited = bots;
    // Bots join after the person, who is then the session's owner.
    const seated = (): void => {
      if (uninvited > 0)
        addBots({ ...seat.admission, count: uninvited }).catch((error) => this.callOff(error));
      uninvited = 0;
    };
    [this.seat, this.offered] = [seat, undefined];
    this.match = new Match(seat, { seated, ended: (why) => this.finish(why) });
    sessionStorage.setItem(SEAT_KEY, JSON.stringify(seat));
    fill(this.root, this.match.root);
  }

  private callOff(error: unknown): void {
    showError(error);
    this.match?.leave();
  }

  private finish(why: string): void {
    if (why) showAlert("plain", "The session is over", sentence(why));
    if (this.seat?.encounter && !this.offered && this.root.isConnected) goTo("city");
    sessionStorage.removeItem(SEAT_KEY);
    this.match = this.seat = undefined;
    this.show();
  }
}
