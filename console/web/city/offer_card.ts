import type { Offer, Offer_Training, Raccoon } from "generated/api";
import { purchase, type Stat, STATS } from "../api/raid";
import { isReason } from "../api/retry";
import { catalog } from "../session/catalog";
import { actionButton } from "../ui/action";
import { dropDown, el, note } from "../ui/dom";
import { lastWord, sentence } from "../ui/words";
import type { Hideout } from "./hideout";
import { describeLoot } from "./raid_facts";

/** The raccoon that is picked for each offer of training. */
export interface Trainees {
  chosenFor(offerId: string): string | undefined;
  choose(offerId: string, raccoonId: string): void;
}

export function describePrice({ price }: Offer): string {
  return price.length > 0 ? describeLoot(price) : "Free";
}

/** The word on the offer's button, and what it gives. Goods of an unknown kind can be bought all the same. */
function describeGoods({ recruit, training, extraCapacity, loadoutId }: Offer): [string, string] {
  if (recruit) {
    const stats = STATS.map((stat) => `${stat} ${recruit.stats?.[stat]}`).join(", ");
    return ["Recruit", `A ${lastWord(recruit.raccoonClass)}: ${stats}.`];
  }
  if (training) return ["Train", `+${training.gain} ${lastWord(training.stat)}, up to ${training.upTo}.`];
  if (extraCapacity) return ["Enlarge", `Room for ${extraCapacity} more.`];
  if (loadoutId) return ["Unlock", `The loadout ${catalog.loadoutName(loadoutId)}, for Play.`];
  return ["Buy", ""];
}

function statOf({ stats }: Raccoon, { stat }: Offer_Training): number {
  return stats[lastWord(stat) as Stat];
}

/** The options of a drop-down: each raccoon at home that would gain. */
function traineeOptions(training: Offer_Training, { idle }: Hideout): [string, string][] {
  return idle.flatMap((raccoon): [string, string][] => {
    const now = statOf(raccoon, training);
    const then = Math.min(now + training.gain, training.upTo);
    return then > now ? [[raccoon.raccoonId, `${raccoon.name}: ${now} → ${then}`]] : [];
  });
}

/** The server names only the first item that is short, and a player saves up for all of them. */
function describeRefusal({ refusal, refusalMessage, price }: Offer, { holdings }: Hideout): string {
  const stored = (item: string): number =>
    Number(holdings.store?.stored.find((stack) => stack.item === item)?.amount ?? 0);
  const lacking = price
    .map(({ item, amount }) => ({ item, amount: String(Number(amount) - stored(item)) }))
    .filter(({ amount }) => Number(amount) > 0);
  const isShort = isReason(refusal, "NOT_ENOUGH_LOOT") && lacking.length > 0;
  return isShort ? `The store lacks ${describeLoot(lacking)}.` : sentence(refusalMessage);
}

export function offerCard(offer: Offer, hideout: Hideout, trainees: Trainees): HTMLElement {
  const { offerId, name, training, timesBought, maxTimes } = offer;
  const [verb, goods] = describeGoods(offer);
  const options = training ? traineeOptions(training, hideout) : [];
  const [raccoonId] = options.find(([id]) => id === trainees.chosenFor(offerId)) ?? options[0] ?? [];
  const refusal = offer.refusal
    ? describeRefusal(offer, hideout)
    : training && !raccoonId && "Nobody who is at home can gain from it.";

  // The prices are read again also after a refusal, which may be that they have changed.
  const buy = actionButton({ class: "buy", text: verb, "aria-label": `${verb}: ${name}` }, () =>
    purchase({ ...hideout.newChange(), offerId, raccoonId, maxPrice: offer.price }).finally(() =>
      hideout.readHoldings(),
    ),
  );
  const trainee =
    raccoonId &&
    dropDown({ "aria-label": `Raccoon for ${name}` }, options, raccoonId, (id) =>
      trainees.choose(offerId, id),
    );
  return el(
    "article",
    { class: refusal ? "card offer refused" : "card offer", "data-key": offerId, tabindex: "-1" },
    el(
      "div",
      { class: "heading" },
      el("h3", { text: name }),
      el("p", { class: "price", text: describePrice(offer) }),
    ),
    offer.description && note(offer.description),
    note(goods, maxTimes > 1 && ` Bought ${timesBought} of ${maxTimes}.`),
    refusal ? el("p", { class: "refusal", text: refusal }) : el("div", { class: "buttons" }, trainee, buy),
  );
}
