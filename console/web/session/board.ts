// A game's goals and fields, as parts of the page.
import { type Child, el, facts, refill, setShare } from "../ui/dom";
import { type Game, type Reading, readingsOf, timeLeft } from "./declared";
import { ofKind, type Snapshot } from "./frames";

/** A flag is its label, lit or not. The others are a label and a value, over a bar if they have a `max`. */
export function fieldGauge({ name, label, type, text, share, blank }: Reading): HTMLElement {
  const attributes = { class: blank ? "reading blank" : "reading", "data-key": name };
  if (type === "FLAG")
    return el("div", { ...attributes, title: text }, `${blank ? "○" : "●"} `, el("bdi", { text: label }));
  return el(
    "div",
    attributes,
    el("bdi", { text: label }),
    " ",
    el("bdi", { class: type === "COUNTDOWN" ? "value ticking" : "value", text }),
    share !== undefined && setShare(el("span", { class: "bar" }), share),
  );
}

export function fieldFacts(readings: Reading[]): Child {
  return readings.length > 0 && facts(readings.map(({ label, text }) => [label, text]));
}

/** The goals with their clocks, and the session's own fields, in a corner of a map. */
export class Board {
  readonly root = el("div", { class: "board" });

  update(game: Game, snapshot: Snapshot | undefined): void {
    const tick = snapshot?.tick ?? 0;
    // Ticks go on when the run is over, and its clocks would too.
    const open = snapshot && !snapshot.run.results ? snapshot.run.goals : [];
    const goals = open.map(({ id, text, endsAtTick }) => ({
      ...{ id, text },
      clock: endsAtTick > 0 && (timeLeft(endsAtTick, tick) || "0:00"),
    }));
    const readings = readingsOf(game, snapshot && ofKind(snapshot, "session")[0], tick);
    refill(this.root, [goals, readings], () => [
      ...goals.map(({ id, text, clock }) =>
        el(
          "div",
          { class: "goal row", "data-key": `goal ${id}` },
          el("bdi", { text }),
          clock && el("time", { text: clock }),
        ),
      ),
      ...readings.map(fieldGauge),
    ]);
  }
}
