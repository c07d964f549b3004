// A link holds a join code in its fragment, which browsers send to no server.
import { button, el, note, setText } from "../ui/dom";

const PREFIX = "#join=";

/** The code in the page's address, if any. It is taken out, so that it stays out of history and bookmarks. */
export function takeCodeFromAddress(): string | undefined {
  if (!location.hash.startsWith(PREFIX)) return undefined;
  const code = codeIn(location.hash);
  history.replaceState(null, "", "#play");
  return code;
}

/** A whole link may be pasted where a code is asked for. */
export function codeIn(text: string): string {
  return (text.split(PREFIX).pop() ?? "").replaceAll("%20", " ").trim();
}

async function copy(pressed: HTMLElement): Promise<void> {
  const link = pressed.parentElement?.querySelector("input");
  if (!link) return;
  link.select();
  try {
    await navigator.clipboard.writeText(link.value);
    setText(pressed, "Copied");
  } catch {
    setText(pressed, "Press Ctrl+C"); // Pages on plain HTTP have no clipboard, unless they are local.
  }
}

/** The code, and a link that holds it. */
export function invitation(joinCode: string): HTMLElement {
  const value = `${location.origin}${location.pathname}${PREFIX}${joinCode}`;
  const link = el("input", {
    class: "invite-link",
    value,
    readonly: "",
    "aria-label": "Link to this session",
  });
  return el(
    "div",
    { class: "invitation", "data-key": "invitation" },
    el("p", { class: "row" }, "Join code", el("span", { class: "join-code", text: joinCode })),
    el(
      "div",
      { class: "inline" },
      link,
      button({ text: "Copy link" }, ({ currentTarget }) => void copy(currentTarget as HTMLElement)),
    ),
    note("A friend opens the link, or types the code in Play."),
  );
}
