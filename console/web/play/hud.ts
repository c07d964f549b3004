import type { RunResults } from "generated/api";
import { TICKS_PER_SECOND } from "generated/constants";
import { type Entity, ofKind, type Snapshot } from "../session/frames";
import type { Stage } from "../session/stages";
import { type Child, el, note, setShare } from "../ui/dom";
import { counted, minutes } from "../ui/words";

/** What the player is to do now. */
export function describeGoal(stage: Stage, snapshot: Snapshot, self: Entity): string {
  if (snapshot.run.results) return "The fight is over.";
  if (snapshot.run.phase === "WAITING") return "Waiting for the others to join.";
  if (self.down) return "You are down. Another player can help you up.";
  const fallen = ofKind(snapshot, "player").find(({ down }) => down);
  if (fallen) return `Seat ${fallen.id - 1} is down. Stand beside them and hold E.`;
  const left = `${counted(ofKind(snapshot, "enemy").length, "enemy", "enemies")} left.`;
  if (stage.goal === "cleared") return `Clear the pack. ${left}`;
  const where = `Stage ${stage.index + 1} of ${stage.cast.levels.length}.`;
  return stage.goal === "core" ? `${where} Reach the yellow core and press E. ${left}` : `Survive. ${left}`;
}

export function vitals(stage: Stage, self: Entity, weapon: number): Child[] {
  const gauge = (name: string, value: number, full: number): HTMLElement =>
    el(
      "div",
      { class: "gauge" },
      `${name} ${value}`,
      setShare(el("span", { class: `bar ${name}` }), value / full),
    );
  const weapons = stage.cast.weapons.map((name, i) =>
    el(
      "span",
      { class: i === weapon ? "weapon chosen" : "weapon" },
      el("kbd", { text: String(i + 1) }),
      name,
    ),
  );
  return [
    gauge("shield", self.shield, stage.playerShield),
    gauge("health", self.health, stage.playerHealth),
    ...weapons,
  ];
}

/** `own` is the person's number as a participant. */
export function scoreboard({ players, durationTicks }: RunResults, own: number): Child[] {
  const row = (name: string, ...cells: (string | number)[]): HTMLElement =>
    el("tr", {}, el("th", { text: name }), ...cells.map((cell) => el("td", { text: String(cell) })));
  const rows = players.map(({ participant, seat, left, kills, damageDealt, damageTaken, revives }) => {
    const name = participant === own ? "You" : `Seat ${seat}${left ? ", left" : ""}`;
    return row(name, kills, damageDealt, damageTaken, revives);
  });
  const head = el("thead", {}, row("", "kills", "dealt", "taken", "revives"));
  return [
    note(`After ${minutes(durationTicks / TICKS_PER_SECOND)}.`),
    el("table", {}, head, el("tbody", {}, ...rows)),
  ];
}
