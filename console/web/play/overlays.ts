import { Board } from "../session/board";
import { readingsOf } from "../session/declared";
import { memberOf } from "../session/frames";
import { el, refill } from "../ui/dom";
import type { Controls } from "./controls";
import { gameVitals, pointedCard, pointedFields, staminaLeft, usePrompt, vitals } from "./hud";
import type { Pilot, Situation } from "./pilot";

/** What lies over the map during a fight. None of it takes a click. */
export class Overlays {
  private readonly board = new Board();
  private readonly pointed = el("div", { id: "pointed" });
  private readonly prompt = el("div", { id: "prompt" });
  private readonly vitals = el("div", { class: "legend vitals" });
  readonly parts = [el("div", { class: "corner" }, this.board.root, this.pointed), this.prompt, this.vitals];

  update({ stage, latest, self, seen, pointer }: Situation, controls: Controls, { info, pose }: Pilot): void {
    const { game } = stage.cast;
    const { slot, gameKeys } = controls;
    this.board.update(game, latest);

    const member = memberOf(latest, self);
    const stamina = staminaLeft(info && (latest.ownMovement?.rules ?? info.movement), pose?.motion);
    const readings = readingsOf(game, self, latest.tick);
    refill(this.vitals, [self.shield, self.health, member, slot, stamina, readings], () => [
      ...vitals(stage, self, member, slot, stamina),
      ...gameVitals(readings, gameKeys.bindings),
    ]);

    const prompt = usePrompt(stage, latest, self);
    refill(this.prompt, [prompt], () =>
      prompt ? [prompt.usable && el("kbd", { text: "E" }), ` ${prompt.text}`] : [],
    );
    const pointed = pointedFields(stage, seen, pointer, self.id);
    refill(this.pointed, [pointed], () => (pointed ? pointedCard(pointed) : []));
  }
}
