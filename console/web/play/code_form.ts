import type { LiveSessionInfo } from "generated/api";
import { isTokenRefusal } from "../api/call";
import { hasReason } from "../api/retry";
import { findSessionByCode, inspectSession } from "../api/session";
import { describeError, showAlert } from "../ui/alerts";
import { el, setText } from "../ui/dom";
import { Kept } from "../ui/kept";
import { codeIn } from "./invitation";

/** Finds the session that a join code names, whether it was typed or came in a link. */
export class CodeForm {
  private readonly input = el("input", {
    id: "code",
    required: "",
    autocomplete: "off",
    spellcheck: "false",
  });
  private readonly problem = el("p", { id: "code-problem", class: "bad", role: "alert" });
  readonly root = el(
    "form",
    { class: "code-form" },
    el(
      "div",
      { class: "inline" },
      el("label", { class: "field" }, "A friend's code", this.input),
      el("button", { id: "find", text: "Join" }),
    ),
    this.problem,
  );
  /** Until the server has answered for it: entering a token reloads the page. */
  private readonly pending = new Kept<string>("packraid.code");
  private busy = false;

  constructor(private readonly found: (info: LiveSessionInfo) => Promise<void>) {
    this.root.onsubmit = (event) => {
      event.preventDefault();
      void this.find(codeIn(this.input.value));
    };
    if (this.pending.value) void this.find(this.pending.value);
  }

  async find(joinCode: string): Promise<void> {
    if (this.busy) return;
    [this.busy, this.pending.value, this.input.value] = [true, joinCode, joinCode];
    setText(this.problem, "");
    try {
      const { sessionId } = await findSessionByCode({ joinCode });
      const { info } = await inspectSession({ sessionId });
      [this.pending.value, this.input.value] = [undefined, ""];
      await this.found(info);
    } catch (error) {
      if (!isTokenRefusal(error)) this.refuse(error);
    } finally {
      this.busy = false;
    }
  }

  private refuse(error: unknown): void {
    this.pending.value = undefined;
    const why = hasReason(error, "BAD_JOIN_CODE")
      ? "No session has that code. It is mistyped, or the session is over."
      : describeError(error);
    if (this.root.offsetParent) setText(this.problem, why);
    else showAlert("bad", "Could not join", why);
  }
}
