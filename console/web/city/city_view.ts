import type { Raccoon } from "generated/api";
import type { EncounterOffer } from "../play/lobby";
import { actionButton } from "../ui/action";
import { type Child, el, note, refill, section } from "../ui/dom";
import { goTo, type View } from "../ui/view";
import { lastWord } from "../ui/words";
import { CityMap } from "./city_map";
import { dispatchForm } from "./dispatch_form";
import { advise, savableRaids } from "./guide";
import type { Hideout } from "./hideout";
import type { Listing } from "./listing";
import { Plan } from "./plan";
import { type Desk, raidCard } from "./raid_card";
import { describeLoot, openEncounter, pendingEncounter } from "./raid_facts";

function departedRow({ name, status }: Raccoon): HTMLElement {
  const [tone, fate] = status === "RACCOON_STATUS_DEAD" ? ["killed", "killed"] : ["note", lastWord(status)];
  return el("div", { class: "row" }, el("p", { text: name }), el("p", { class: tone, text: fate }));
}

export class CityView implements View {
  readonly title = "City";
  readonly root: HTMLElement;
  /** For the page's header, since the open hideout's alerts come in every view. */
  readonly hideoutBox: HTMLElement;
  private readonly desk: Desk;
  private readonly map: CityMap;
  private readonly guide = el("p", { id: "guide", class: "banner" });
  private readonly panels = el("aside");
  private revision = 0;
  private toReveal: string | undefined;

  constructor(hideout: Hideout, play: (offer: EncounterOffer) => void) {
    const changed = (): void => {
      this.revision++;
      this.map.invalidate();
    };
    this.desk = { hideout, plan: new Plan(hideout, changed), play };
    this.map = new CityMap(hideout, this.desk.plan);
    hideout.listen({ changed });

    const name = el("input", { id: "hideout", value: hideout.id, spellcheck: "false" });
    name.onchange = () => {
      hideout.open(name.value.trim());
      name.value = hideout.id;
      goTo("city");
    };
    this.hideoutBox = el("label", { class: "hideout-box" }, "Hideout", name);
    this.root = el(
      "div",
      { class: "view" },
      el("div", { class: "stage" }, this.guide, this.map.root),
      this.panels,
    );
  }

  /** Comes to this view, and to a raid's card. */
  reveal(raidId: string): void {
    this.toReveal = raidId;
    goTo("city");
  }

  draw(): void {
    const { hideout, plan } = this.desk;
    plan.suggest();
    const inTime = hideout.active.map((raid) => {
      const encounter = openEncounter(raid);
      return encounter && plan.arrivesInTime(plan.backup, raid, encounter);
    });
    refill(this.guide, [this.revision, savableRaids(hideout, plan)], () => advise(hideout, plan));
    refill(this.panels, [this.revision, inTime], () => this.sections());
    this.root.classList.toggle("stale", hideout.trouble !== "" && !hideout.missing);
    this.map.draw();
    if (this.toReveal)
      this.panels.querySelector<HTMLElement>(`[data-key="${CSS.escape(this.toReveal)}"]`)?.focus();
    this.toReveal = undefined;
  }

  private sections(): Child[] {
    const { hideout, plan } = this.desk;
    const { active, finished, departed, missing } = hideout;
    const { store } = hideout.holdings;
    if (missing) {
      const create = actionButton({ id: "create", class: "primary wide", text: "Create this hideout" }, () =>
        hideout.create(),
      );
      return [create];
    }
    const urgentFirst = [
      ...active.filter(pendingEncounter),
      ...active.filter((raid) => !pendingEncounter(raid)),
    ];
    return [
      ...hideout.setAside.map((raidId) =>
        el("p", {
          class: "card bad",
          text: `The record of ${raidId} is damaged. \`packraid ledger repair\` frees its crew.`,
        }),
      ),
      active.length > 0 && section("Under way", ...urgentFirst.map((raid) => raidCard(raid, this.desk))),
      store && section("New raid", ...dispatchForm(hideout, plan)),
      store &&
        section(
          "Store",
          note(`In store: ${describeLoot(store.stored)}.`),
          store.claimable.length > 0 && note(`Waiting for room: ${describeLoot(store.claimable)}.`),
        ),
      this.list("departed", "Dead and dismissed", departed, departedRow),
      this.list("finished", "Finished", finished, (raid) => raidCard(raid, this.desk)),
    ];
  }

  private list<Item>(id: string, title: string, listing: Listing<Item>, show: (item: Item) => Child): Child {
    const more = actionButton({ id: `more-${id}`, class: "wide", text: "Show more" }, () =>
      this.desk.hideout.showMore(listing),
    );
    const items = el("div", { id }, ...listing.items.map(show));
    return listing.items.length > 0 && section(title, items, listing.hasMore && more);
  }
}
