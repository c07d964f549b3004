import type { EncounterOffer } from "../play/lobby";
import { actionButton } from "../ui/action";
import { el, note, refill, section } from "../ui/dom";
import type { View } from "../ui/view";
import { CityMap } from "./city_map";
import { tickCountdowns } from "./countdown";
import { dispatchForm } from "./dispatch_form";
import { advise, wentUnnoticed } from "./guide";
import type { Hideout } from "./hideout";
import { Plan } from "./plan";
import { type Desk, raidCard } from "./raid_card";
import { describeLoot, pendingEncounter } from "./raid_facts";

export class CityView implements View {
  readonly title = "City";
  readonly root: HTMLElement;
  private readonly desk: Desk;
  private readonly map: CityMap;
  private readonly guide = el("p", { id: "guide", class: "banner" });
  private readonly raids = el("div");
  private readonly form = el("div");
  private readonly holdings = el("div");
  private readonly history = el("div");
  private revision = 0;

  constructor(hideout: Hideout, play: (offer: EncounterOffer) => void) {
    this.desk = { hideout, plan: new Plan(hideout), play };
    this.map = new CityMap(hideout, this.desk.plan);
    const name = el("input", {
      id: "hideout",
      value: hideout.id,
      "aria-label": "Hideout",
      spellcheck: "false",
    });
    name.onchange = () => hideout.open(name.value.trim());

    const panels = [
      this.raids,
      section("New raid", this.form),
      section("Hideout", name, this.holdings),
      this.history,
    ];
    const stage = el("div", { class: "stage" }, this.guide, this.map.root);
    this.root = el("div", { class: "view" }, stage, el("aside", {}, ...panels));
    hideout.onChange = () => this.render();
  }

  draw(): void {
    const { hideout, plan } = this.desk;
    const unnoticed = hideout.active.map((raid) => wentUnnoticed(raid, hideout.clock));
    refill(this.guide, [this.revision, unnoticed], () => advise(hideout, plan));
    this.map.draw();
    tickCountdowns(this.root, hideout.clock);
  }

  private render(): void {
    const { hideout, plan } = this.desk;
    const { active, finished, holdings, missing } = hideout;
    plan.suggest();
    this.map.invalidate();
    this.revision++;

    const urgentFirst = [
      ...active.filter(pendingEncounter),
      ...active.filter((raid) => !pendingEncounter(raid)),
    ];
    refill(this.raids, [active, plan.backup], () => [
      active.length > 0 && section("Under way", ...urgentFirst.map((raid) => raidCard(raid, this.desk))),
    ]);
    refill(this.history, finished, () => [
      finished.length > 0 && section("Finished", ...finished.map((raid) => raidCard(raid, this.desk))),
    ]);
    const focused = this.form.querySelector(":focus")?.id;
    refill(this.form, [holdings, plan.target, plan.crew], () => dispatchForm(hideout, plan));
    if (focused) document.getElementById(focused)?.focus();
    refill(this.holdings, [holdings.store, missing], () => [
      missing &&
        actionButton({ id: "create", class: "wide", text: "Create this hideout" }, () => hideout.create()),
      holdings.store && note(`In store: ${describeLoot(holdings.store.stored)}.`),
      !!holdings.store?.claimable.length &&
        note(`Waiting for room: ${describeLoot(holdings.store.claimable)}.`),
    ]);
  }
}
