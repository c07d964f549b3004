import type { Party_Member, StageInfo } from "generated/api";
import type { State } from "../controller";
import { cheapest, heading } from "../map/geometry";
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

function distanceToBox(box: Entity, { x, y, z }: Entity, eyeHeight: number): number {
  const beyond = (yaw: number, size: number): number => {
    const axis = heading(yaw);
    return Math.max(0, Math.abs((x - box.x) * axis.x + (z - box.z) * axis.z) - size / 2);
  };
  const above = Math.max(0, Math.abs(y + eyeHeight - box.y - box.size.y / 2) - box.size.y / 2);
  return Math.hypot(beyond(box.yaw + Math.PI / 2, box.size.x), above, beyond(box.yaw, box.size.z));
}

/** What E would do to a door, if one is within reach. */
export function doorPrompt(stage: Stage, snapshot: Snapshot, self: Entity): string {
  const door = cheapest(ofKind(snapshot, "door"), (each) => {
    const away = distanceToBox(each, self, stage.cast.playerEyeHeight);
    return away <= stage.interactReach ? away : Infinity;
  });
  if (!door || self.down || snapshot.run.phase !== "PLAYING") return "";
  return door.open ? "Shut the door" : "Open the door";
}

/** In percent. Undefined in a game in which nothing costs any. */
export function staminaLeft(info: StageInfo | undefined, motion: State | undefined): number | undefined {
  const rules = info?.movement;
  if (!rules?.stamina || !motion || rules.sprintCost + rules.jumpCost + rules.dashCost === 0)
    return undefined;
  return Math.floor(100 * (1 - motion.staminaSpent / rules.stamina));
}

/** As indexes into the session's weapons. */
export function carriedWeapons(stage: Stage, member?: Party_Member): number[] {
  return member?.weapons.length ? member.weapons : [...stage.cast.weapons.keys()];
}

export function vitals(
  stage: Stage,
  self: Entity,
  member: Party_Member | undefined,
  slot: number,
  stamina: number | undefined,
): Child[] {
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
    stamina !== undefined && gauge("stamina", stamina, 100),
    ...weapons,
  ];
}
