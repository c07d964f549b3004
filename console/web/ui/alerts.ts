import { isTokenRefusal } from "../api/call";
import { hasReason } from "../api/retry";
import { button, type Child, el } from "./dom";
import { sentence } from "./words";

export type Tone = "good" | "warning" | "bad" | "plain";

const MAX_KEPT = 50;

const alerts = el("div", { id: "alerts", role: "log" });
const dismissAll = button({ id: "dismiss-all", text: "Dismiss all" }, () => alerts.replaceChildren());

/** Has a row of the page to itself, so that it covers nothing. */
export const alertBar = el("footer", {}, alerts, dismissAll);

/** The alert stays until it is dismissed or removed. With `open`, a click on it calls that. */
export function showAlert(tone: Tone, title: string, detail: Child, open?: () => void): HTMLElement {
  const words = [el("strong", { text: title }), detail];
  const alert: HTMLElement = el(
    "div",
    { class: `alert ${tone}` },
    open ? button({ class: "words" }, open, ...words) : el("div", { class: "words" }, ...words),
    button({ class: "dismiss", text: "×", "aria-label": "Dismiss" }, () => alert.remove()),
  );
  alerts.prepend(alert);
  alerts.scrollLeft = 0;
  if (alerts.childElementCount > MAX_KEPT) alerts.lastElementChild?.remove();
  return alert;
}

export function describeError(error: unknown): string {
  if (hasReason(error, "UNKNOWN_METHOD")) {
    return "This server does not run the service that this needs: it was started with --only.";
  }
  return sentence(error instanceof Error ? error.message : String(error));
}

export function showError(error: unknown): void {
  if (isTokenRefusal(error)) return; // The prompt says so.
  showAlert("bad", "That did not work", describeError(error));
}
