import type { ListRecordingsReply, ReplayMark, ReplayRequest } from "generated/api";
import { listRecordings } from "../api/console";
import { describeError, showError } from "../ui/alerts";
import { button, type Child, el, note, refill, section, setText } from "../ui/dom";
import type { View } from "../ui/view";
import { sentence } from "../ui/words";
import { Inspector } from "./inspector";
import { type Findings, Replay, uploadOf } from "./replay";
import { Scrubber } from "./scrubber";

const MOST_FRAME_MS = 250;
const MARK_TITLES: Record<string, string> = {
  failed_check: "A check failed",
  fault: "A fault ended the session",
  diverged: "This build differs",
};

function describeCheck({ checking, checkedTick, lastTick, unchecked, marks }: Findings): string {
  if (unchecked)
    return sentence(`not checked${checkedTick ? ` after tick ${checkedTick}` : ""}: ${unchecked}`);
  const diverged = marks.find(({ kind }) => kind === "diverged");
  if (diverged) return `The state hashes differ from tick ${diverged.tick}.`;
  return checking
    ? `Checking state hashes: ${checkedTick} of ${lastTick} ticks.`
    : "Every state hash matches.";
}

export class ReplayView implements View {
  readonly title = "Recordings";
  readonly root: HTMLElement;
  private readonly inspector = new Inspector();
  private readonly scrubber = new Scrubber();
  private readonly list = el("div", { id: "recordings", class: "list" });
  private readonly problem = el("p", { id: "replay-problem", class: "bad" });
  private readonly check = el("p", { id: "replay-check", class: "note" });
  private readonly marks = el("div", { id: "marks", class: "list" });
  private folder: ListRecordingsReply | undefined;
  private replay: Replay | undefined;
  private drawnAtMs = 0;

  constructor() {
    const chooser = el("input", { id: "upload", type: "file", "aria-label": "A recording on this computer" });
    chooser.onchange = () => {
      const [file] = chooser.files ?? [];
      if (file) uploadOf(file).then((parts) => this.open(file.name, parts), showError);
    };
    const { caption, map, panel } = this.inspector;
    const sources = section(
      "Recordings",
      this.list,
      note("Or open a file, such as one that a failed cohort left."),
      chooser,
      this.problem,
      this.check,
      this.marks,
    );
    this.root = el(
      "div",
      { class: "view" },
      el("div", { class: "stage" }, caption, map, this.scrubber.root),
      el("aside", {}, sources, panel),
    );
  }

  show(): void {
    listRecordings({}).then((folder) => (this.folder = folder), showError);
  }

  draw(nowMs: number): void {
    const { replay, scrubber } = this;
    const findings = replay?.findings;
    if (replay && findings) {
      if (replay.failure) scrubber.goTo(scrubber.tick);
      scrubber.advance(Math.min(nowMs - this.drawnAtMs, MOST_FRAME_MS), findings.lastTick, findings.marks);
      replay.seek(scrubber.tick);
    }
    this.drawnAtMs = nowMs;
    scrubber.root.hidden = !replay?.scene;
    this.inspector.draw(replay?.scene, "Choose a recording.");
    setText(
      this.problem,
      replay?.failure ? describeError(replay.failure) : findings?.damage ? sentence(findings.damage) : "",
    );
    setText(this.check, findings ? describeCheck(findings) : "");
    const marks = findings?.marks ?? [];
    refill(this.marks, marks, () => marks.map((mark) => this.markButton(mark)));
    refill(this.list, [this.folder, replay?.name], () => (this.folder ? this.entries(this.folder) : []));
  }

  private open(name: string, source: ReplayRequest[]): void {
    this.replay?.close();
    this.inspector.clear();
    this.replay = new Replay(name, source);
    this.scrubber.playFromStart();
  }

  private markButton({ tick, kind, text }: ReplayMark): HTMLElement {
    return button(
      { "data-key": `${kind} ${tick}` },
      () => this.scrubber.goTo(tick),
      el("strong", { text: `${MARK_TITLES[kind] ?? kind} at tick ${tick}` }),
      kind === "fault" ? el("small", { class: "traceback", text }) : el("small", { text: sentence(text) }),
    );
  }

  private entries({ recording, recordings }: ListRecordingsReply): Child[] {
    if (!recording)
      return [note("This server keeps none. Start it with --record FOLDER to record every session.")];
    if (recordings.length === 0) return [note("No session has been played yet.")];
    return recordings.map(({ name, bytes, changedAtS }) => {
      const detail = `${new Date(1000 * Number(changedAtS)).toLocaleString()} · ${Math.ceil(Number(bytes) / 1000)} kB`;
      const style = name === this.replay?.name ? "chosen" : "";
      return button(
        { class: style, "data-key": name },
        () => this.open(name, [{ name }]),
        el("strong", { text: name }),
        el("small", { text: detail }),
      );
    });
  }
}
