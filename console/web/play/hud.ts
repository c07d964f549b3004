import type { MovementRules, Party_Member } from "generated/api";
import type { State } from "../controller";
import { cheapest, distance, heading, type Point } from "../map/geometry";
import { fieldFacts, fieldGauge } from "../session/board";
import { declaredKind, type Reading, readingsOf, titleOf } from "../session/declared";
import { type Entity, memberOf, ofKind, type Snapshot } from "../session/frames";
import type { Stage } from "../session/stages";
import { type Child, el, setShare } from "../ui/dom";
import { counted } from "../ui/words";
import type { Binding } from "./game_keys";

const POINTED_WITHIN_M = 1.2;

/** What the player is to do now. */
export function describeGoal(stage: Stage, snapshot: Snapshot, self: Entity): string {
  if (snapshot.run.results) return "The fight is over.";
  if (snapshot.run.phase === "WAITING") return "Waiting for the others to join.";
  if (self.down) return "You are down. Another player can help you up.";
  const fallen = ofKind(snapshot, "player").find(({ down }) => down);
  if (fallen)
    return `${memberOf(snapshot, fallen)?.name ?? "A player"} is down. Stand beside them and hold E.`;
  const enemies = counted(ofKind(snapshot, "enemy").length, "enemy", "enemies");
  // A script's goals are on the map. It may bring more enemies, and change what completes the stage.
  if (snapshot.run.goals.length > 0) return `Follow the goals in the corner of the map. ${enemies} about.`;
  const left = `${enemies} left.`;
  if (stage.goal === "cleared") return `Clear the pack. ${left}`;
  const where = `Stage ${stage.index + 1} of ${stage.cast.levels.length}.`;
  const hasCore = stage.goal === "core" || ofKind(snapshot, "core").length > 0;
  return hasCore ? `${where} Reach the yellow core and press E. ${left}` : `Survive. ${left}`;
}

function distanceToBox(box: Entity, { x, y, z }: Entity, eyeHeight: number): number {
  const beyond = (yaw: number, size: number): number => {
    const axis = heading(yaw);
    return Math.max(0, Math.abs((x - box.x) * axis.x + (z - box.z) * axis.z) - size / 2);
  };
  const above = Math.max(0, Math.abs(y + eyeHeight - box.y - box.size.y / 2) - box.size.y / 2);
  return Math.hypot(beyond(box.yaw + Math.PI / 2, box.size.x), above, beyond(box.yaw, box.size.z));
}

export interface Prompt {
  text: string;
  /** Whether E does it. */
  usable: boolean;
}

/** What E would do to one of the game's own entities or else to a door, if one is within reach. */
export function usePrompt(stage: Stage, snapshot: Snapshot, self: Entity): Prompt | undefined {
  if (self.down || snapshot.run.phase !== "PLAYING") return undefined;
  const thing = cheapest(ofKind(snapshot, "game"), (each) => {
    const away = Math.hypot(distance(each, self), each.y - self.y);
    return declaredKind(stage.cast.game, each)?.interactive && away <= stage.interactReach ? away : Infinity;
  });
  if (thing) return { text: `Use: ${titleOf(stage.cast, thing)}`, usable: true };
  const door = cheapest(ofKind(snapshot, "door"), (each) => {
    const away = distanceToBox(each, self, stage.cast.playerEyeHeight);
    return away <= stage.interactReach ? away : Infinity;
  });
  if (!door) return undefined;
  if (door.locked) return door.open ? undefined : { text: "The door is locked", usable: false };
  return { text: door.open ? "Shut the door" : "Open the door", usable: true };
}

export interface Pointed {
  title: string;
  readings: Reading[];
}

/** What is under the pointer, if it has any of the game's fields that this player may see. */
export function pointedFields(
  stage: Stage,
  seen: Snapshot,
  pointer: Point,
  ownId: number,
): Pointed | undefined {
  const readings = (entity: Entity): Reading[] => readingsOf(stage.cast.game, entity, seen.tick, ownId);
  const entity = cheapest(seen.entities.values(), (each) => {
    const away = distance(each, pointer);
    const counts = away <= POINTED_WITHIN_M && each.id !== ownId && each.kind !== "session";
    return counts && readings(each).length > 0 ? away : Infinity;
  });
  if (!entity) return undefined;
  const name = entity.kind === "player" ? memberOf(seen, entity)?.name : undefined;
  return { title: name ?? titleOf(stage.cast, entity), readings: readings(entity) };
}

export function pointedCard({ title, readings }: Pointed): Child[] {
  return [el("strong", { text: title }), fieldFacts(readings)];
}

/** The own player's fields, and the game's buttons. */
export function gameVitals(readings: Reading[], bindings: Binding[]): Child[] {
  const keys = bindings.map(({ cap, label }) => el("span", {}, el("kbd", { text: cap }), label));
  return [
    readings.length > 0 && el("div", { id: "own-fields", class: "line" }, ...readings.map(fieldGauge)),
    keys.length > 0 && el("div", { id: "game-keys", class: "line" }, ...keys),
  ];
}

/** In percent. Undefined in a game in which nothing costs any. */
export function staminaLeft(rules: MovementRules | undefined, motion: State | undefined): number | undefined {
  if (!rules?.stamina || !motion || rules.sprintCost + rules.jumpCost + rules.dashCost === 0)
    return undefined;
  return Math.max(0, Math.floor(100 * (1 - motion.staminaSpent / rules.stamina)));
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
