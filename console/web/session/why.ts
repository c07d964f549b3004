import type { EnemyStatus, SquadObjective, Vector3 } from "generated/api";
import { TICKS_PER_SECOND } from "generated/constants";
import { type Child, el, facts } from "../ui/dom";
import { sentence, spaced } from "../ui/words";
import type { Entity } from "./frames";

export function intentTag({ intent }: Pick<EnemyStatus, "intent">): HTMLElement {
  return el("span", { class: `tag ${intent}`, text: spaced(intent) });
}

function place({ x, z }: Vector3): string {
  return `${x.toFixed(1)}, ${z.toFixed(1)}`;
}

/** What the inspector says of a player. */
export function describePlayer(name: string, height: string, move: string): Child[] {
  const rows: [Child, Child][] = [
    ["Height", height],
    ["Stance", move || "standing"],
  ];
  return [el("article", { class: "card" }, el("h3", { text: name }), facts(rows))];
}

/** What it says of a door, or of one of a game's own entities. `source` names whose it is. */
export function describeThing(title: string, thing: Entity, height: string, source: string): Child[] {
  const door = (thing.open ? "open" : "shut") + (thing.locked ? ", locked" : "");
  const rows: [Child, Child][] = [
    ["Position", place(thing)],
    ["Height", height],
    thing.kind === "door" ? ["State", door] : ["Belongs to", source || "nobody"],
  ];
  return [el("article", { class: "card" }, el("h3", { text: title }), facts(rows))];
}

/** Why one enemy does what it does. `objective` is its squad's, if it has one. */
export function explain(enemy: EnemyStatus, objective: SquadObjective | undefined, height: string): Child[] {
  const { destination, targetSeat } = enemy;
  const aim = objective && `${objective.kind} at ${place(objective.position)}`;
  const pursued =
    aim && ["objective", "squad"].includes(enemy.layer) ? ` Its squad's objective is ${aim}.` : "";
  const rows: [Child, Child][] = [
    ["Pack", String(enemy.pack)],
    ["Height", height],
    ["Target", targetSeat === undefined ? "none" : `seat ${targetSeat}`],
    ["Goes by", enemy.knowledge],
    ...enemy.looks.map(({ seat, outcome, distance }): [Child, Child] => [
      `Looks at seat ${seat}`,
      `${spaced(outcome)}, ${distance.toFixed(1)} m`,
    ]),
    ["Grace left", `${(enemy.graceLeftTicks / TICKS_PER_SECOND).toFixed(1)} s`],
    ["Action", enemy.action],
    ["Role", enemy.role === 0 ? "0, direct" : `${enemy.role}, flank`],
    ["Destination", destination ? place(destination) : "none"],
    ["Objective", aim ?? "none"],
    ["Chosen by", enemy.layer],
    ["Halted by", spaced(enemy.halt)],
  ];
  const title = el(
    "div",
    { class: "row" },
    el("h3", { text: `${enemy.type} ${enemy.id}` }),
    intentTag(enemy),
  );
  return [
    el("article", { class: "card" }, title, el("p", { text: sentence(enemy.why) + pursued }), facts(rows)),
  ];
}
