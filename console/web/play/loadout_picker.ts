import type { Loadout } from "generated/api";
import type { Hideout } from "../city/hideout";
import { describePrice } from "../city/offer_card";
import { catalog } from "../session/catalog";
import { button, el, note, radioCard } from "../ui/dom";
import { signedPercent, spaced } from "../ui/words";
import { type Choices, chosenLoadout, chosenMission, mayUse } from "./choices";

export interface LoadoutListener {
  choose(change: Partial<Choices>): void;
  showOffer(offerId: string): void;
}

/** "rifle, zapper · health −15%" */
function describeLoadout({ weapons, healthPercent, shieldPercent, damagePercent }: Loadout): string {
  const changes = Object.entries({ health: healthPercent, shield: shieldPercent, damage: damagePercent })
    .filter(([, share]) => share !== 100)
    .map(([what, share]) => `${what}\u00a0${signedPercent(share - 100)}`);
  return [weapons.map(spaced).join(", ") || "every weapon", ...changes].join(" · ");
}

function whereToBuy({ loadoutId }: Loadout, { offers }: Hideout, listener: LoadoutListener): HTMLElement {
  const offer = offers.find((one) => one.loadoutId === loadoutId);
  if (!offer) return note("Locked, and not on offer in the Store.");
  const link = button({ class: "link", text: "buy it in the Store" }, () =>
    listener.showOffer(offer.offerId),
  );
  return note("Locked: ", link, ` (${describePrice(offer)})`);
}

export function loadoutList(choices: Choices, hideout: Hideout, listener: LoadoutListener): HTMLElement {
  const { missionId, loadouts: own = [] } = chosenMission(choices) ?? {};
  const chosen = chosenLoadout(choices, hideout, missionId);
  const cards = catalog.loadoutsOf(missionId).map((loadout) => {
    const { loadoutId, name, description } = loadout;
    const usable = mayUse(loadout, hideout);
    const card = radioCard(
      "loadout",
      loadoutId,
      loadout === chosen,
      usable ? () => listener.choose({ loadoutId }) : undefined,
      el("strong", { text: name }),
      // What its scripts make of a mission's own is in no number here.
      own.length > 0 && note(description),
      note(describeLoadout(loadout)),
      !usable && whereToBuy(loadout, hideout, listener),
    );
    card.title = description;
    return card;
  });
  return el(
    "div",
    { id: "loadouts", class: "choices", role: "radiogroup", "aria-label": "Loadout" },
    ...cards,
  );
}
