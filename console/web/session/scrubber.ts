import type { ReplayMark } from "generated/api";
import { TICKS_PER_SECOND } from "generated/constants";
import { MS_PER_TICK } from "../api/session";
import { clamp } from "../map/geometry";
import { button, el, refill, setShare, setText } from "../ui/dom";
import { minutes } from "../ui/words";

const SPEEDS = [0.25, 1, 4, 16];

/** The controls under a replay, and the tick that they ask for. */
export class Scrubber {
  readonly root: HTMLElement;
  private readonly toggle = button({ id: "pause", class: "primary" }, () => this.playOrPause());
  private readonly slider = el("input", { id: "scrubber", type: "range", min: "1", "aria-label": "Position" });
  private readonly box = el("input", { id: "tick", type: "number", min: "1" });
  private readonly marks = el("span");
  private readonly length = el("time");
  private readonly speed = el(
    "select",
    { "aria-label": "Speed" },
    ...SPEEDS.map((speed) => new Option(`${speed}×`, String(speed))),
  );
  private playing = false;
  /** In ticks, with a fraction. */
  private position = 1;
  private lastTick = 1;
  /** What is being typed in the box is left alone. */
  private typing = false;

  constructor() {
    this.speed.value = "1";
    this.slider.oninput = () => this.goTo(this.slider.valueAsNumber);
    this.box.onfocus = () => (this.playing = false);
    this.box.oninput = () => (this.typing = true);
    this.box.onblur = () => (this.typing = false);
    this.box.onchange = () => {
      if (Number.isFinite(this.box.valueAsNumber)) this.goTo(this.box.valueAsNumber);
      this.typing = false;
    };
    const step = (id: string, text: string, name: string, ticks: number): HTMLElement =>
      button({ id, text, class: "step", title: name, "aria-label": name }, () => this.goTo(this.tick + ticks));
    this.root = el(
      "div",
      { class: "scrubber" },
      this.toggle,
      step("step-back", "−1", "One tick back", -1),
      step("step-on", "+1", "One tick on", 1),
      el("label", {}, "Tick", this.box),
      el("div", { class: "track" }, this.slider, this.marks),
      this.length,
      this.speed,
    );
  }

  get tick(): number {
    return Math.floor(this.position);
  }

  playFromStart(): void {
    [this.position, this.playing] = [1, true];
  }

  /** And pauses there. */
  goTo(tick: number): void {
    [this.position, this.playing] = [clamp(tick, 1, this.lastTick), false];
  }

  advance(elapsedMs: number, lastTick: number, marks: ReplayMark[]): void {
    this.lastTick = lastTick;
    const step = this.playing ? (Number(this.speed.value) * elapsedMs) / MS_PER_TICK : 0;
    this.position = clamp(this.position + step, 1, lastTick);
    this.playing &&= this.position < lastTick;

    this.slider.max = this.box.max = String(lastTick);
    this.slider.valueAsNumber = this.tick;
    if (!this.typing && this.box.valueAsNumber !== this.tick) this.box.valueAsNumber = this.tick;
    setText(this.toggle, this.playing ? "Pause" : "Play");
    setText(this.length, minutes(lastTick / TICKS_PER_SECOND));
    const shares = marks.map(({ tick }) => clamp((tick - 1) / Math.max(lastTick - 1, 1), 0, 1));
    refill(this.marks, shares, () => shares.map((share) => setShare(el("span", { class: "mark" }), share)));
  }

  private playOrPause(): void {
    this.playing = !this.playing;
    if (this.position === this.lastTick) this.position = 1;
  }
}
