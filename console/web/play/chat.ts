import type { PartyMessage } from "generated/api";
import { el, setText } from "../ui/dom";
import { sentence } from "../ui/words";
import type { Command } from "./peer";

const MAX_LINES = 100;
/** The server's limit is in bytes, and its refusal says so. */
const MAX_LETTERS = 256;

export interface ChatListener {
  command(command: Command, refused: (message: string) => void): void;
  /** Whether the keys are wanted back as soon as a line is sent. */
  isFighting(): boolean;
}

/** What the party has said, and a box to say more. */
export class Chat {
  private readonly lines = el("div", { role: "log", "aria-label": "Chat" });
  private readonly log = el("div", { id: "chat-log", tabindex: "0" }, this.lines);
  private readonly input = el("input", {
    id: "chat",
    placeholder: "Press Enter to chat",
    maxlength: String(MAX_LETTERS),
    autocomplete: "off",
    "aria-label": "Message to the party",
  });
  private readonly problem = el("p", { id: "chat-problem", class: "note bad", role: "alert" });
  readonly root = el("form", {}, this.log, this.input, this.problem);

  constructor(private readonly listener: ChatListener) {
    this.root.onsubmit = (event) => {
      event.preventDefault();
      this.send();
    };
    this.input.onkeydown = ({ key }) => {
      if (key === "Escape") this.input.blur();
    };
  }

  focus(): void {
    this.input.focus();
  }

  /** Gives the keys back to the game, unless a line is being written. */
  leaveIfEmpty(): void {
    if (!this.input.value) this.input.blur();
  }

  add({ name, text, position }: PartyMessage, own: boolean): void {
    const { lines } = this;
    // Each is isolated, so that right-to-left text cannot reorder the line.
    const who = el("bdi", { class: own ? "speaker own" : "speaker", text: name });
    lines.append(
      el("p", {}, who, position && el("em", { text: " pinged the map" }), " ", el("bdi", { text })),
    );
    if (lines.childElementCount > MAX_LINES) lines.firstElementChild?.remove();
    if (own) this.log.scrollTop = 0;
  }

  /** An empty message clears it. */
  showProblem(message: string): void {
    setText(this.problem, message && sentence(message));
  }

  private send(): void {
    const { input } = this;
    const text = input.value.trim();
    input.value = "";
    if (!text || this.listener.isFighting()) input.blur();
    if (!text) return;
    this.showProblem("");
    this.listener.command({ kind: "CHAT", text }, (message) => {
      this.showProblem(message);
      input.value ||= text;
    });
  }
}
