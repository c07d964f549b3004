import { CallError } from "../api/call";
import { el } from "./dom";
import { sentence } from "./words";

export type Tone = "good" | "warning" | "bad" | "plain";

const SHOWN_FOR_MS = 8000;
const MOST_SHOWN = 4;

export const alertStack = el("div", { id: "alerts", role: "log" });

export function showAlert(tone: Tone, title: string, detail: string): void {
  const alert = el("div", { class: `alert ${tone}` }, el("strong", { text: title }), detail);
  alertStack.append(alert);
  if (alertStack.childElementCount > MOST_SHOWN) alertStack.firstElementChild?.remove();
  setTimeout(() => alert.remove(), SHOWN_FOR_MS);
}

export function describeError(error: unknown): string {
  if (error instanceof CallError && error.reason === "UNKNOWN_METHOD") {
    return "This server does not run the service that this needs: it was started with --only.";
  }
  return sentence(error instanceof Error ? error.message : String(error));
}

export function showError(error: unknown): void {
  if (error instanceof CallError && error.reason === "BAD_TOKEN") return; // The prompt says so.
  showAlert("bad", "That did not work", describeError(error));
}
