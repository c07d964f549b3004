import type { LootStack, LootStore, Offer } from "generated/api";
import { claimLoot, takeLoot } from "../api/raid";
import { actionButton } from "../ui/action";
import { askFirst } from "../ui/dialog";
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
      ...store.stored.map((stack) =>
        el(
          "p",
          { class: "row", "data-key": stack.item },
          spaced(stack.item),
          el("span", {}, `${stack.amount} `, room <= 0 && store.claimable.length > 0 && this.discard(stack)),
        ),
      ),
      store.stored.length === 0 && note("Empty. Raids and missions fill it."),
    );
  }

  /** A store that is full of the wrong things can pay for nothing, not even for more room. */
  private discard({ item, amount }: LootStack): HTMLElement {
    const { hideout } = this;
    const half = String(Math.ceil(Number(amount) / 2));
    const label = `Throw away ${half} ${spaced(item)}`;
    return actionButton({ class: "small discard", text: `Throw away ${half}`, "aria-label": label }, async () => {
      const cost = "It is gone for good, and makes room for what did not fit.";
      if (!(await askFirst({ title: `${label}?`, cost, action: "Throw away", stillHolds: () => true }))) return;
      await takeLoot({ ...hideout.newChange(), loot: [{ item, amount: half }] });
      await hideout.readHoldings();
    });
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
          : "It is kept. To make room, spend loot, enlarge the store or throw some away.",
      ),
      claim("claim", text, text, []),
    );
  }
}
