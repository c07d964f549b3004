import { listRecordings, type Recordings, type ReplayRequest } from "../api/console";
import { MS_PER_TICK, TICKS_PER_SECOND } from "../api/session";
import { clamp } from "../map/geometry";
import { describeError, showError } from "../ui/alerts";
import { button, type Child, el, note, refill, section, setText } from "../ui/dom";
import type { View } from "../ui/view";
import { minutes, sentence } from "../ui/words";
import { Inspector } from "./inspector";
import { partsOf, Replay } from "./replay";

const SPEEDS = [0.25, 1, 4, 16];
const MOST_FRAME_MS = 250;

export class ReplayView implements View {
  readonly title = "Recordings";
  readonly root: HTMLElement;
  private readonly inspector = new Inspector();
  private readonly list = el("div", { id: "recordings", class: "list" });
  private readonly problem = el("p", { id: "replay-problem", class: "bad" });
  private readonly toggle = button({ id: "pause", class: "primary" }, () => this.playOrPause());
  private readonly slider = el("input", { id: "scrubber", type: "range", min: "1", "aria-label": "Tick" });
  private readonly speed = el(
    "select",
    { "aria-label": "Speed" },
    ...SPEEDS.map((speed) => new Option(`${speed}×`, String(speed))),
  );
  private readonly length = el("time");
  private readonly controls = el(
    "div",
    { class: "scrubber" },
    this.toggle,
    this.slider,
    this.length,
    this.speed,
  );
  private folder: Recordings | undefined;
  private replay: Replay | undefined;
  private playing = false;
  /** In ticks, with a fraction. */
  private position = 1;
  private drawnAtMs = 0;

  constructor() {
    const chooser = el("input", { id: "upload", type: "file", "aria-label": "A recording on this computer" });
    chooser.onchange = () => {
      const [file] = chooser.files ?? [];
      if (file) partsOf(file).then((parts) => this.open(file.name, parts), showError);
    };
    this.speed.value = "1";
    this.slider.oninput = () => ([this.position, this.playing] = [this.slider.valueAsNumber, false]);
    const { caption, map, panel } = this.inspector;
    const sources = section(
      "Recordings",
      this.list,
      note("Or open a file, such as one that a failed cohort left."),
      chooser,
      this.problem,
    );
    this.root = el(
      "div",
      { class: "view" },
      el("div", { class: "stage" }, caption, map, this.controls),
      el("aside", {}, sources, panel),
    );
  }

  show(): void {
    listRecordings({}).then((folder) => (this.folder = folder), showError);
  }

  draw(nowMs: number): void {
    const { replay } = this;
    if (replay?.scene) this.advance(replay, Math.min(nowMs - this.drawnAtMs, MOST_FRAME_MS));
    this.drawnAtMs = nowMs;
    this.controls.hidden = !replay?.scene;
    this.inspector.draw(
      replay?.scene,
      "Choose a recording. The server simulates it again, and checks every tick.",
    );
    setText(
      this.problem,
      replay?.failure ? describeError(replay.failure) : replay?.damage ? sentence(replay.damage) : "",
    );
    refill(this.list, [this.folder, replay?.name], () => (this.folder ? this.entries(this.folder) : []));
  }

  private advance(replay: Replay, elapsedMs: number): void {
    const step = this.playing ? (Number(this.speed.value) * elapsedMs) / MS_PER_TICK : 0;
    this.position = clamp(this.position + step, 1, replay.lastTick);
    this.playing &&= this.position < replay.lastTick && !replay.failure;
    replay.seek(Math.floor(this.position));
    this.slider.max = String(replay.lastTick);
    this.slider.valueAsNumber = Math.floor(this.position);
    setText(this.toggle, this.playing ? "Pause" : "Play");
    setText(this.length, minutes(replay.lastTick / TICKS_PER_SECOND));
  }

  private playOrPause(): void {
    this.playing = !this.playing;
    if (this.position === this.replay?.lastTick) this.position = 1;
  }

  private open(name: string, source: ReplayRequest[]): void {
    this.replay?.close();
    [this.replay, this.position, this.playing] = [new Replay(name, source), 1, true];
  }

  private entries({ recording, recordings }: Recordings): Child[] {
    if (!recording)
      return [note("This server keeps none. Start it with --record FOLDER to record every session.")];
    if (recordings.length === 0) return [note("No session has been played yet.")];
    return recordings.map(({ name, bytes, changedAtS }) => {
      const detail = `${new Date(1000 * Number(changedAtS)).toLocaleString()} · ${Math.ceil(Number(bytes) / 1000)} kB`;
      const style = name === this.replay?.name ? "chosen" : "";
      return button(
        { class: style },
        () => this.open(name, [{ name }]),
        el("strong", { text: name }),
        el("small", { text: detail }),
      );
    });
  }
}
