import { type EnemyStatus, TICKS_PER_SECOND } from "../api/session";
import { type Child, el, facts } from "../ui/dom";
import { sentence, spaced } from "../ui/words";

export function intentTag({ intent }: Pick<EnemyStatus, "intent">): HTMLElement {
  return el("span", { class: `tag ${intent}`, text: spaced(intent) });
}

/** Why one enemy does what it does. */
export function explain(enemy: EnemyStatus): Child[] {
  const { destination, targetSeat } = enemy;
  const rows: [Child, Child][] = [
    ["Pack", String(enemy.pack)],
    ["Target", targetSeat === undefined ? "none" : `seat ${targetSeat}`],
    ["Goes by", enemy.knowledge],
    ...enemy.looks.map(({ seat, outcome, distance }): [Child, Child] => [
      `Looks at seat ${seat}`,
      `${spaced(outcome)}, ${distance.toFixed(1)} m`,
    ]),
    ["Grace left", `${(enemy.graceLeftTicks / TICKS_PER_SECOND).toFixed(1)} s`],
    ["Action", enemy.action],
    ["Role", enemy.role === 0 ? "0, direct" : `${enemy.role}, flank`],
    ["Destination", destination ? `${destination.x.toFixed(1)}, ${destination.z.toFixed(1)}` : "none"],
    ["Chosen by", enemy.layer],
    ["Halted by", spaced(enemy.halt)],
  ];
  const title = el(
    "div",
    { class: "row" },
    el("h3", { text: `${enemy.type} ${enemy.id}` }),
    intentTag(enemy),
  );
  return [el("article", { class: "card" }, title, el("p", { text: sentence(enemy.why) }), facts(rows))];
}
