import type { Party_Member } from "generated/api";
import { type Entity, memberOf, ofKind, type Snapshot } from "../session/frames";
import type { Stage } from "../session/stages";
import { type Child, el, setShare } from "../ui/dom";
import { counted } from "../ui/words";

/** What the player is to do now. */
export function describeGoal(stage: Stage, snapshot: Snapshot, self: Entity): string {
  if (snapshot.run.results) return "The fight is over.";
  if (snapshot.run.phase === "WAITING") return "Waiting for the others to join.";
  if (self.down) return "You are down. Another player can help you up.";
  const fallen = ofKind(snapshot, "player").find(({ down }) => down);
  if (fallen)
    return `${memberOf(snapshot, fallen)?.name ?? "A player"} is down. Stand beside them and hold E.`;
  const left = `${counted(ofKind(snapshot, "enemy").length, "enemy", "enemies")} left.`;
  if (stage.goal === "cleared") return `Clear the pack. ${left}`;
  const where = `Stage ${stage.index + 1} of ${stage.cast.levels.length}.`;
  return stage.goal === "core" ? `${where} Reach the yellow core and press E. ${left}` : `Survive. ${left}`;
}

/** As indexes into the session's weapons. */
export function carriedWeapons(stage: Stage, member?: Party_Member): number[] {
  return member?.weapons.length ? member.weapons : [...stage.cast.weapons.keys()];
}

export function vitals(stage: Stage, self: Entity, member: Party_Member | undefined, slot: number): Child[] {
  const gauge = (name: string, value: number, full: number): HTMLElement =>
    el(
      "div",
      { class: "gauge" },
      `${name} ${value} / ${full}`,
      setShare(el("span", { class: `bar ${name}` }), value / (full || 1)),
    );
  const weapons = carriedWeapons(stage, member).map((weapon, i) =>
    el(
      "span",
      { class: i === slot ? "weapon chosen" : "weapon" },
      el("kbd", { text: String(i + 1) }),
      stage.cast.weapons[weapon],
    ),
  );
  return [
    gauge("shield", self.shield, member?.maxShield ?? stage.playerShield),
    gauge("health", self.health, member?.maxHealth ?? stage.playerHealth),
    ...weapons,
  ];
}
