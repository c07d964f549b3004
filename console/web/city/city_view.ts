import type { Raccoon } from "generated/api";
import type { EncounterOffer } from "../play/choices";
import { catalog } from "../session/catalog";
import { actionButton } from "../ui/action";
import { button, type Child, el, note, refill, section } from "../ui/dom";
import { goTo, type View } from "../ui/view";
import { lastWord } from "../ui/words";
import { CityMap } from "./city_map";
import { dispatchForm } from "./dispatch_form";
import { advise, savableRaids } from "./guide";
import type { Hideout } from "./hideout";
import type { Listing } from "./listing";
import { Plan } from "./plan";
import { type Desk, raidCard } from "./raid_card";
import { openEncounter, pendingEncounter } from "./raid_facts";
import { runCard } from "./run_card";
import { describeFullness, StorePane } from "./store_pane";

export type Pane = "raids" | "store" | "runs";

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
  private readonly panels = el("aside", { class: "paned" });
  private readonly store: StorePane;
  private pane: Pane = "raids";
  private revision = 0;
  /** A selector of what is to get the focus. */
  private toReveal: string | undefined;

  constructor(hideout: Hideout, play: (offer: EncounterOffer) => void) {
    const changed = (): void => {
      this.revision++;
      this.map.invalidate();
    };
    this.desk = { hideout, plan: new Plan(hideout, changed, () => (this.pane = "raids")), play };
    this.map = new CityMap(hideout, this.desk.plan);
    this.store = new StorePane(hideout, changed);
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

  /** Comes to this view, to one of its panes, and to the card of a raid, an offer or a run. */
  reveal(pane: Pane, key?: string): void {
    this.pane = pane;
    this.toReveal = key ? `[data-key="${CSS.escape(key)}"]` : `#show-${pane}`;
    goTo("city");
  }

  draw(): void {
    const { hideout, plan } = this.desk;
    plan.suggest();
    const inTime = hideout.active.map((raid) => {
      const encounter = openEncounter(raid);
      return encounter && plan.arrivesInTime(plan.backup, raid, encounter);
    });
    refill(this.guide, [this.revision, savableRaids(hideout, plan)], () =>
      advise(hideout, plan, (offerId) => this.reveal("store", offerId)),
    );
    refill(this.panels, [this.revision, catalog.revision, this.pane, inTime], () => this.sections());
    this.root.classList.toggle("stale", hideout.trouble !== "" && !hideout.missing);
    this.map.draw();
    if (this.toReveal) this.panels.querySelector<HTMLElement>(this.toReveal)?.focus();
    this.toReveal = undefined;
  }

  private sections(): Child[] {
    const { hideout } = this.desk;
    if (hideout.missing) {
      const create = actionButton({ id: "create", class: "primary wide", text: "Create this hideout" }, () =>
        hideout.create(),
      );
      return [el("div", { class: "pane" }, create)];
    }
    const panes = { raids: () => this.raids(), store: () => this.store.sections(), runs: () => this.runs() };
    return [this.paneSwitch(), el("div", { class: "pane", "data-key": this.pane }, ...panes[this.pane]())];
  }

  private paneSwitch(): HTMLElement {
    const { active, holdings } = this.desk.hideout;
    const choice = (pane: Pane, text: string, calls = false): HTMLElement => {
      const pressed = String(pane === this.pane);
      const attributes = { id: `show-${pane}`, class: calls ? "calls" : "", "aria-pressed": pressed, text };
      return button(attributes, () => (this.pane = pane));
    };
    const { store } = holdings;
    return el(
      "div",
      { class: "switch", role: "group", "aria-label": "What to show", "data-key": "switch" },
      choice("raids", "Raids", active.some(pendingEncounter)),
      choice("store", store ? `Store ${describeFullness(store)}` : "Store", Boolean(store?.claimable.length)),
      choice("runs", "Runs"),
    );
  }

  private runs(): Child[] {
    const { runs, id } = this.desk.hideout;
    const play = el("a", { href: "#play", text: "Play a mission" });
    return [
      this.list("runs", "Finished runs", runs, (run) => runCard(run, id)) ||
        section("Finished runs", note("None yet. ", play, ": each stage pays into the store.")),
    ];
  }

  private raids(): Child[] {
    const { hideout, plan } = this.desk;
    const { active, finished, departed } = hideout;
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
      hideout.holdings.store && section("New raid", ...dispatchForm(hideout, plan)),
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
