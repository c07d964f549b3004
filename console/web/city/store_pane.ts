import type { LootStack, LootStore, Offer } from "generated/api";
import { claimLoot } from "../api/raid";
import { actionButton } from "../ui/action";
import { type Child, el, note, section, setShare } from "../ui/dom";
import { spaced } from "../ui/words";
import type { Hideout } from "./hideout";
import { offerCard, type Trainees } from "./offer_card";

function sum(loot: LootStack[]): number {
  return loot.reduce((total, { amount }) => total + Number(amount), 0);
}

function groupOf({ recruit, training, extraCapacity, loadoutId }: Offer): string {
  if (recruit) return "Recruits";
  if (training) return "Training";
  if (extraCapacity) return "More room";
  return loadoutId ? "Loadouts" : "Other offers";
}

/** "120 / 500" */
export function describeFullness({ stored, capacity }: LootStore): string {
  return `${sum(stored)} / ${capacity}`;
}

/** What the hideout has, what did not fit, and what it can buy. */
export class StorePane {
  private readonly trainees: Trainees;

  constructor(
    private readonly hideout: Hideout,
    changed: () => void,
  ) {
    const chosen = new Map<string, string>();
    this.trainees = {
      chosenFor: (offerId) => chosen.get(offerId),
      choose: (offerId, raccoonId) => {
        chosen.set(offerId, raccoonId);
        changed();
      },
    };
  }

  sections(): Child[] {
    const { hideout } = this;
    const { store } = hideout.holdings;
    if (!store) return [];
    const room = Number(store.capacity) - sum(store.stored);
    const groups = [...new Set(hideout.offers.map(groupOf))].map((group) => {
      const offers = hideout.offers.filter((offer) => groupOf(offer) === group);
      return section(group, ...offers.map((offer) => offerCard(offer, hideout, this.trainees)));
    });
    return [
      section("In store", this.contents(store, room)),
      store.claimable.length > 0 && section("Did not fit", this.overflow(store.claimable, room)),
      ...groups,
    ];
  }

  private contents(store: LootStore, room: number): HTMLElement {
    const state = el("span", { class: "note", text: room > 0 ? `Room for ${room} more` : "Full" });
    const bar = el("span", { class: room > 0 ? "bar" : "bar warning" });
    return el(
      "article",
      { id: "store", class: "card" },
      el("div", { class: "row" }, el("h3", { text: describeFullness(store) }), state),
      setShare(bar, Math.min(1, sum(store.stored) / (Number(store.capacity) || 1))),
      ...store.stored.map(({ item, amount }) =>
        el("p", { class: "row" }, spaced(item), el("span", { text: amount })),
      ),
      store.stored.length === 0 && note("Empty. Raids and missions fill it."),
    );
  }

  private overflow(claimable: LootStack[], room: number): HTMLElement {
    const claim = (id: string | undefined, text: string, label: string, items: string[]): HTMLElement => {
      const button = actionButton({ id, class: id ? "primary" : "small", text, "aria-label": label }, () =>
        claimLoot({ ...this.hideout.newChange(), items }).then(() => this.hideout.readHoldings()),
      );
      button.disabled = room <= 0;
      return button;
    };
    const rows = claimable.map(({ item, amount }) =>
      el(
        "p",
        { class: "row", "data-key": item },
        `${amount} ${spaced(item)}`,
        claimable.length > 1 && claim(undefined, "Claim", `Claim ${spaced(item)}`, [item]),
      ),
    );
    const text = room > 0 && room < sum(claimable) ? `Claim the ${room} that fit` : "Claim all";
    return el(
      "article",
      { id: "overflow", class: "card" },
      ...rows,
      note(
        room > 0
          ? "It is kept until you claim it."
          : "It is kept. Spend loot or enlarge the store to make room.",
      ),
      claim("claim", text, text, []),
    );
  }
}
