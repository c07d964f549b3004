import type { Raccoon, Target } from "generated/api";
import { dispatchRaid, STATS } from "../api/raid";
import { actionButton } from "../ui/action";
import { checkbox, type Child, el, note } from "../ui/dom";
import { counted, lastWord, minutes, percent, spaced } from "../ui/words";
import type { Hideout } from "./hideout";
import type { Plan } from "./plan";

function targetCard({ destination, baseChance, threats, lootItems }: Target): HTMLElement {
  const difficulty = lastWord(destination.difficulty);
  const tag = el("span", { class: `tag ${difficulty}`, text: difficulty });
  const dangers = threats.map(({ name }) => name).join(" or ");
  return el(
    "article",
    { class: "card", id: "target" },
    el("div", { class: "row" }, el("h3", { text: destination.name }), tag),
    note(`${Math.round(destination.distanceM)} m away. Loot: ${lootItems.map(spaced).join(", ")}.`),
    dangers && note(`${dangers}: ${percent(baseChance)} before stealth and daylight.`),
    destination.rescue && note("A raid here frees captured raccoons."),
  );
}

function rosterRow(raccoon: Raccoon, plan: Plan): HTMLElement {
  const { raccoonId, name, stats } = raccoon;
  const idle = raccoon.status === "RACCOON_STATUS_IDLE";
  const who = idle
    ? checkbox(`raccoon-${raccoonId}`, name, plan.crew.includes(raccoon), (on) => plan.tick(raccoonId, on))
    : el("span", { class: "check", text: name });
  return el(
    "tr",
    { class: idle ? "idle" : `away ${lastWord(raccoon.status)}`, "data-key": raccoonId },
    el("th", {}, who),
    el("td", { class: "trade", text: lastWord(idle ? raccoon.raccoonClass : raccoon.status) }),
    ...STATS.map((stat) => el("td", { text: String(stats[stat]) })),
  );
}

export function dispatchForm(hideout: Hideout, plan: Plan): Child[] {
  const { target, crew } = plan;
  if (!target) return [];
  const { raccoons, captured } = hideout.holdings;
  const headings = STATS.map((stat) => el("td", { title: stat, text: stat.slice(0, 3) }));
  const rows = [...raccoons, ...captured].map((raccoon) => rosterRow(raccoon, plan));

  const walk = minutes(hideout.clock.realSeconds(plan.walkMs(crew, target.destination.distanceM)));
  const text = crew.length
    ? `Dispatch ${counted(crew.length, "raccoon")} · ${walk} each way`
    : "Tick a crew to dispatch";
  const dispatch = actionButton({ id: "dispatch", class: "primary wide", text }, async () => {
    const raccoonIds = crew.map(({ raccoonId }) => raccoonId);
    await dispatchRaid({ ...hideout.newChange(), targetId: target.targetId, raccoonIds });
    plan.clear();
  });
  dispatch.disabled = crew.length === 0;
  const head = el("thead", {}, el("tr", {}, el("td", { colspan: "2" }), ...headings));
  return [targetCard(target), el("table", { id: "roster" }, head, el("tbody", {}, ...rows)), dispatch];
}
